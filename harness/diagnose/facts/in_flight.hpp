// The launches that a process has made and the GPU has not finished. The watch layer keeps them in shared
// memory, so `misfire` can read them while the process hangs, and after it was killed.
//
// Before each launch, the layer has the stream write the launch's number into host memory. That is the
// launch's *mark*: once it is there, the launch has started, and all that came before it on the stream has
// finished.
#pragma once

#include <algorithm>
#include <atomic>
#include <charconv>
#include <chrono>
#include <cstring>
#include <span>
#include <utility>

#include "diagnose/facts/facts.hpp"

namespace misfire::facts {

inline int64_t steady_time() {  // In nanoseconds.
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// What the clock on the wall showed at a steady time, in microseconds since 1970.
inline int64_t wall_time(int64_t steady = steady_time()) {
  const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  return (now.count() - (steady_time() - steady)) / 1000;
}

// It starts as pages of zeros, of which few are ever touched. Times are steady ones.
struct InFlight {
  using TextPlace = uint64_t;  // How much had been written to `text` before, plus 1. It is 0 for no text.
  static constexpr int64_t not_yet = INT64_MAX;

  // A stream. Each context has a legacy one, and each thread's own default stream has a key of its own.
  struct Queue {
    std::atomic<Address> context, key;
    bool is(const Queue& other) const { return context == other.context && key == other.key; }
  };

  // Launch `number`, and so each later one, waits for an event that was recorded on `queue` at `time`.
  struct Wait {
    Queue queue;
    int64_t time;
    uint64_t number;
  };

  // The launches of one thread on one stream. Only that thread numbers them, so it needs no lock.
  struct Lane {
    Queue queue;
    Address stream;  // As the program gave it.
    int stream_number, thread;
    bool is_legacy, is_blocking;  // The legacy stream and the blocking ones wait for each other.
    uint32_t marks;               // Which of InFlight::marks has this lane's.
    std::atomic<uint64_t> last;   // The number of its newest launch.
    std::atomic<int64_t> issued;  // When that call returned.
    std::atomic<int64_t> idle;    // All that was issued before this time has finished.
    std::atomic<int64_t> busy;    // When the stream last said that it had work. `not_yet` until it answers.
    uint64_t lost_number;         // The newest launch whose record was given to a later one,
    int64_t lost_issued;          // and when that was issued.
    std::array<Wait, 32> waits;
  };

  struct Launch {
    std::atomic<uint64_t> number;  // 0 while the record is written, and if the driver refused the launch.
    uint32_t lane, next;           // A lane's records are a ring. The newest leads to the oldest.
    int64_t began, issued;         // When the call was made, and when it returned.
    Address function;              // Or the executable graph.
    uint64_t object_time;          // By the layer's clock of objects.
    TextPlace name, native, python, forward, test;
    Sizes grid, block, cluster;
    uint32_t shared, argument_bytes;
    Unmarked why_unmarked;
    bool is_marked, is_graph, is_cooperative, is_first;
    std::array<char, 2048> arguments;  // Each at its offset, as far as they fit.
  };

  static constexpr size_t max_lanes = 1024;

  // One block for each context, which is registered with it. A lane's mark is the word of the lane's index.
  // The other words are for the nodes of a graph.
  using Marks = std::array<std::atomic<uint32_t>, 16384>;
  std::array<Marks, 32> marks;

  int pid;
  bool launches_block;  // By CUDA_LAUNCH_BLOCKING.
  std::atomic<uint32_t> lane_count, launch_count;
  std::atomic<uint64_t> text_size;
  std::atomic<bool> has_gaps;  // Some launch has no record.
  std::array<Lane, max_lanes> lanes;
  std::array<Launch, 49152> launches;
  std::array<char, size_t{32} << 20> text;  // A ring of texts, each ended by a zero.

  std::string text_at(TextPlace place) const {
    const uint64_t length = text_size - (place - 1);  // At most.
    if (place == 0 || length > text.size()) return {};
    const size_t offset = (place - 1) % text.size();
    const size_t before_end = std::min(length, text.size() - offset);
    std::string found(&text[offset], strnlen(&text[offset], before_end));
    if (found.size() == before_end) found.append(text.data(), strnlen(text.data(), length - before_end));
    return found;
  }

  // Python's or Java's frames, innermost first. A text may begin with the place of its caller's text.
  std::string frames_at(TextPlace place) const {
    std::string frames;
    while (place != 0) {
      const std::string own = text_at(place);
      TextPlace caller = 0;
      frames += std::from_chars(own.data(), own.data() + own.size(), caller).ptr;
      place = caller < place ? caller : 0;  // A caller's text is the older one, unless the memory is damaged.
    }
    return frames;
  }

  // The number of the lane's last mark that the GPU has written. A mark has only the low 32 bits.
  uint64_t started(size_t lane) const {
    const uint32_t mark = marks[lanes[lane].marks % marks.size()][lane];
    const uint64_t last = lanes[lane].last;
    return last - (static_cast<uint32_t>(last) - mark);
  }

  // For each frame, `native` has its offset, the path of its binary, and "//", which no real path holds.
  Part<Stack> stack_at(TextPlace native, TextPlace python, TextPlace forward) const {
    Stack stack{.python = frames_at(python) + frames_at(forward)};
    const std::string frames = text_at(native);
    for (size_t at = 0, end = 0; (end = frames.find("//", at)) != std::string::npos; at = end + 2) {
      const size_t path = frames.find('/', at);
      stack.native.push_back(
          {.binary = frames.substr(path, end - path), .offset = std::strtoull(&frames[at], nullptr, 10)});
    }
    return native == 0 && python == 0 ? Part<Stack>() : Part<Stack>(std::move(stack));
  }

  // What can be told of a launch without the tables of its process.
  CallFacts facts_of(const Launch& launch) const {
    const Lane& lane = lanes[launch.lane % max_lanes];
    Object stream{.kind = Kind::stream, .state = State::default_stream, .value = lane.stream};
    if (lane.stream_number != 0) stream.state = State::live, stream.number = lane.stream_number;
    CallFacts shown{.call = launch.is_graph ? "cuGraphLaunch" : "cuLaunchKernel",
                    .time = wall_time(launch.began),
                    .thread = lane.thread,
                    .stack = stack_at(launch.native, launch.python, launch.forward),
                    .handles = {stream},
                    .later_launches = static_cast<int64_t>(lane.last - launch.number),
                    .is_first_launch = launch.is_first,
                    .is_backward = launch.forward != 0};
    if (launch.test != 0) shown.test = text_at(launch.test);
    if (!launch.is_marked) shown.unmarked = launch.why_unmarked;
    if (launch.is_graph) return shown;
    shown.launch = {{.grid = launch.grid,
                     .block = launch.block,
                     .shared = launch.shared,
                     .cooperative = launch.is_cooperative}};
    if (launch.cluster != Sizes{}) shown.launch->cluster = launch.cluster;
    if (const std::string name = text_at(launch.name); !name.empty()) shown.kernel = {{.name = name}};
    return shown;
  }
};

// The launches that had not finished. Each list has the oldest first.
class Unfinished {
 public:
  std::vector<const InFlight::Launch*> running;  // Or may be running.
  std::vector<const InFlight::Launch*> waiting;  // The next one of each stream on which none is running.
  bool is_cut;                                   // Some that may be running are not known.

  explicit Unfinished(const InFlight& all, bool trusts_waits = true) : is_cut(all.has_gaps), all_(all) {
    lanes_.resize(std::min<size_t>(all.lane_count, all.lanes.size()));
    for (size_t i = 0; i < lanes_.size(); ++i)
      lanes_[i].started = all.started(i), lanes_[i].idle = trusts_waits ? all.lanes[i].idle.load() : 0;
    for (const auto& launch :
         std::span(all.launches).first(std::min<size_t>(all.launch_count, all.launches.size()))) {
      if (const uint64_t number = launch.number; number != 0 && launch.lane < lanes_.size())
        lanes_[launch.lane].launches.emplace_back(number, &launch);
    }
    for (size_t i = 0; i < lanes_.size(); ++i) apply_order(i);
    for (size_t i = 0; i < lanes_.size(); ++i) collect(i);
    for (auto* list : {&running, &waiting}) std::ranges::stable_sort(*list, {}, &InFlight::Launch::began);
    for (const InFlight::Launch* next : std::exchange(waiting, {})) {
      if (count_beside(next, running) + count_beside(next, waiting) == 0) waiting.push_back(next);
    }
  }

  // Whether the record has not been given to a later launch since. What was read from it before then holds.
  bool is_intact(const InFlight::Launch* launch) const {
    return std::ranges::count(lanes_.at(launch->lane).launches, std::pair(launch->number.load(), launch)) > 0;
  }

  // Whether its stream has shown that it still has work: a mark is missing, or it said so after that time.
  bool was_seen_busy(const InFlight::Launch* launch, int64_t since) const {
    return lanes_.at(launch->lane).lacks_a_mark || lane_of(launch).busy > since;
  }

  // Whether one that counts as running is merely not known to have finished.
  bool may_have_finished(const InFlight::Launch* launch) const {
    return !was_seen_busy(launch, launch->began) || count_beside(launch, running) > 1 ||
           std::ranges::count(lane_of(launch).waits, launch->number + 1, &InFlight::Wait::number) > 0;
  }

 private:
  struct Progress {
    uint64_t started = 0;
    int64_t idle = 0;
    bool lacks_a_mark = false;
    std::vector<std::pair<uint64_t, const InFlight::Launch*>> launches;  // By their numbers.
  };

  const InFlight::Lane& lane_of(const InFlight::Launch* launch) const {
    return all_.lanes[launch->lane % InFlight::max_lanes];
  }

  // How many of the list are on the launch's stream.
  ptrdiff_t count_beside(const InFlight::Launch* launch,
                         const std::vector<const InFlight::Launch*>& list) const {
    return std::ranges::count_if(
        list, [&](const auto* one) { return lane_of(one).queue.is(lane_of(launch).queue); });
  }

  // A launch that has started shows that all which it had to wait for has finished.
  void apply_order(size_t index) {
    const InFlight::Lane& lane = all_.lanes[index];
    Progress& own = lanes_[index];
    std::ranges::sort(own.launches);
    int64_t began = 0;
    for (const auto& [number, launch] : own.launches) {
      if (number <= own.started && launch->is_marked) began = launch->began;
    }
    for (size_t i = 0; i < lanes_.size(); ++i) {
      const InFlight::Lane& other = all_.lanes[i];
      const bool is_implicit = (lane.is_legacy && other.is_blocking) || (lane.is_blocking && other.is_legacy);
      if (lane.queue.is(other.queue) || (is_implicit && lane.queue.context == other.queue.context))
        lanes_[i].idle = std::max(lanes_[i].idle, began);
      for (const InFlight::Wait& wait : lane.waits) {
        if (wait.number != 0 && wait.number <= own.started && wait.queue.is(other.queue))
          lanes_[i].idle = std::max(lanes_[i].idle, wait.time);
      }
    }
  }

  void collect(size_t index) {
    Progress& own = lanes_[index];
    is_cut |= all_.lanes[index].lost_number >= own.started && all_.lanes[index].lost_issued > own.idle;
    for (const auto& [number, launch] : own.launches) {
      if (number < own.started || launch->issued < own.idle) continue;
      own.lacks_a_mark = number > own.started && launch->is_marked;
      if (own.lacks_a_mark) return waiting.push_back(launch);
      running.push_back(launch);
    }
  }

  const InFlight& all_;
  std::vector<Progress> lanes_;
};

}  // namespace misfire::facts
