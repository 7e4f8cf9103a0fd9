// Where the program is: its native stack, and Python's or Java's if it has one.
#pragma once

#include <functional>
#include <memory>

#include "api.hpp"

namespace misfire::layer {

inline uint64_t mixed(uint64_t hash, uint64_t more) {
  hash = (hash ^ more) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 32;
}

struct Stack {
  std::vector<const void*> frames;  // Innermost first.
  std::string python;               // As faulthandler prints it. Java's frames follow in the same form.
  bool exiting = false;
};

struct FramePlace {
  Word bottom;
  Word record;  // As frame_record_of gives it. It lies outside a frame that has none.
};

// Up to where Python's interpreter takes over, if `up_to_python`.
Stack native_stack(bool up_to_python, std::vector<FramePlace>* places = nullptr);

using Site = std::shared_ptr<const Stack>;  // Null where none was taken.

Site here();

// For places that a program may pass very often: takes a stack only while that costs it under one part in
// `parts` of its time, beyond a first `burst` of nanoseconds.
class StackBudget {
 public:
  StackBudget() = default;
  constexpr StackBudget(int64_t parts, int64_t burst) : parts_(parts), burst_(burst) {}

  void spend(const std::function<void()>& work);  // Does nothing if the budget is spent.
  Site here();

 private:
  int64_t parts_ = 200;
  int64_t burst_ = 15'000'000;
  std::atomic<int64_t> paid_until_ = 0;  // On the steady clock.
};

// An earlier call, and where it was made.
struct Happening {
  const Api* call = nullptr;  // The outermost: cudaDeviceReset, and not what it asks of the driver.
  Site site;
  int thread = 0;
};

facts::NativeFrame place_of(const void* address);  // The loaded file that holds it, and its offset there.
Part<facts::Stack> variable_at(Word address);      // As a stack of one frame, which `misfire` then names.
Part<facts::Stack> stack_facts(const Site& site);

// `Facts` is facts::Happening, or a struct that adds to it.
template <class Facts = facts::Happening>
Part<Facts> happening_facts(const Happening& happening) {
  if (!happening.call) return {};
  Facts shown;
  shown.call = happening.call->name;
  shown.stack = stack_facts(happening.site);
  shown.thread = happening.thread;
  return shown;
}

void add_escaped(std::string& text, uint32_t letter);  // Beyond ASCII, as \U0001f41b.

// It is valid while the thread is inside the frame.
struct PythonFrame {
  const char *frame, *code;
  uint64_t stack_hash = 0;  // Of this frame and its callers. The innermost frame's is python_stack_hash().

  std::string text() const;  // Its line of python_stack().
};

std::vector<PythonFrame> python_frames();  // Innermost first.
std::string python_stack();
uint64_t python_stack_hash();  // Much quicker, and it allocates nothing. It is 0 where there is no frame.
bool is_python();
// From 3.12, a code object has a number, which tells it from an earlier one at its address.
bool python_numbers_its_code();
bool is_python_loop(Word function);
bool python_has_ended();

}  // namespace misfire::layer
