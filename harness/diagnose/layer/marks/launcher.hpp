// What the files of this folder share: the lanes, and what a thread remembers to record its launches quickly.
#pragma once

#include "marks/marks.hpp"

namespace misfire::layer {

using TextPlace = InFlight::TextPlace;

inline constexpr Names context_ends = {cuCtxDestroy, cuCtxDetach, cuGreenCtxDestroy,
                                       cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxReset};

// The driver's entry points that are called often. To look one up takes the loader's lock.
inline struct {
  int (*write_value)(Word stream, Word address, uint32_t value, unsigned flags);
  int (*query)(Word stream);
  int (*push_context)(Word context);
  int (*pop_context)(Word* context);
} quick_driver;

// The part of a lane that only this process needs.
struct Lane {
  InFlight::Lane* shown = nullptr;
  uint32_t index = 0;
  std::atomic<const void*> owner = nullptr;  // Null once its stream, its context or its thread has ended.
  std::atomic<bool> can_be_polled = false;
  Shared context;
  Shared stream;  // Null for a default stream, and for one that was made unseen.
  Word mark = 0;  // Its address on the device. It is 0 if there can be none.

  InFlight::Launch* newest = nullptr;
  uint32_t records = 0;
  uint64_t known_started = 0;  // To read a mark costs a miss in the cache, since the GPU has written it.
  uint32_t waits = 0;
  bool never_triggers = false;  // As in Source, for the kernel that was launched last.

  bool is_open() const { return shown->issued > shown->idle; }  // Its last launch may not have finished.
};
std::span<Lane> all_lanes();

// Held while a lane is set up or given up. The driver is never called under it.
inline std::mutex lanes_mutex;

// A native stack is the same again if each of its return addresses still stands at the same place.
struct NativeSite {
  std::vector<std::pair<Word, Word>> return_addresses;  // Each after its place, innermost first.
  TextPlace text = 0;
};

struct PythonSite {
  TextPlace text = 0;       // As InFlight::frames_at reads it.
  TextPlace outermost = 0;  // The outermost frame's text, which is overwritten first.
  bool begins_backward = false;
};

struct KnownKernel {
  uint32_t changes = 0;  // Of its bucket, when this was learnt.
  Shared object;         // Null if the handle was given out unseen, as cuFFT's are.
  TextPlace name = 0;
  bool never_triggers = false;  // As in Source.
  bool was_launched = false;
  std::vector<facts::Parameter> parameters;
};

// A thread's own. When that ends, the next new thread takes it over.
struct Launcher {
  // Of the launch under way. Another wrapper or a signal's handler may launch meanwhile.
  Word frame = 0;
  Word function = 0;
  KnownKernel* kernel = nullptr;

  int64_t last_time = 0;     // That a launch was given, where no exact clock is read.
  std::vector<Lane*> lanes;  // The one that was used last comes first.
  std::unordered_map<Word, KnownKernel> kernels;
  size_t kernels_at_sweep = 0;  // Once it has so many, those that have been unloaded are forgotten.
  std::unordered_multimap<uint64_t, NativeSite> native_sites;
  std::unordered_map<uint64_t, PythonSite> python_sites;
  std::string test_variable;
  TextPlace test = 0;
};
inline __attribute__((tls_model("initial-exec"))) thread_local Launcher* own_launcher = nullptr;

// lanes.cpp
bool prepare_launcher();      // Gives this thread one, inside `guarded`. False if CUDA cannot be used here.
Lane* lane_for(Word stream);  // Null if the stream is none that can be launched on.
void retire_lanes_before(const Call& call);  // Those of the stream or the context that it may end.
void note_unrecorded_launch();

// polling.cpp: while launches go to several streams, it asks more often.
inline std::atomic<const Lane*> last_lane;
inline std::atomic<bool> is_poller_ready;
void start_polling();
void wake_poller(const Lane& lane);

// sites.cpp
TextPlace keep_text(std::string_view text);
bool is_fresh(TextPlace text);  // It will outlast a launch that begins now.
void add_site(InFlight::Launch& record, const Call& call);

// autograd.cpp: for a launch of PyTorch's backward pass, the Python stack that led to it; else 0.
TextPlace forward_site(const PythonSite& own);
void find_autograd();

}  // namespace misfire::layer
