// Where a launch was made. A backtrace takes ten times as long as the launch, so each stack is taken once,
// and from then on only recognised.
#include <cstdlib>
#include <ranges>

#include "java_stack.hpp"
#include "marks/launcher.hpp"

namespace misfire::layer {
namespace {

constexpr size_t max_sites = 16384;                 // Of each kind, for one thread.
constexpr size_t max_python_sites = 8 * max_sites;  // Each frame counts as a site.

// A program whose stacks never repeat loses 5% of its time to them, beyond the first two seconds.
StackBudget site_budget(20, 2'000'000'000);

std::atomic<bool> runs_tests;

// The places are read from the innermost frame outwards, so none is read unless its frame is there.
bool is_current(const NativeSite& site) {
  const auto stands = [](const auto& one) __attribute__((no_sanitize("address", "thread"))) {
    return *pointer_at<Word>(one.first) == one.second;
  };
  return std::ranges::all_of(site.return_addresses, stands);
}

// A function keeps its return address in its frame record, and else near the top of its frame. Its variables
// may hold a stale copy, which would not change with the caller.
__attribute__((no_sanitize("address", "thread"))) Word place_of_return(Word frame, FramePlace own, Word top) {
  constexpr Word largest_frame = Word{8} << 20;
  if (top - own.bottom > largest_frame) return 0;  // The caller is on another stack.
  if (own.record >= own.bottom && own.record < top) top = std::min(top, own.record + 2 * sizeof(Word));
  for (Word place = top - sizeof(Word); place >= own.bottom; place -= sizeof(Word)) {
    if (without_signature(*pointer_at<Word>(place)) == frame + 1) return place;
  }
  return 0;
}

// The stack is cut where it could not be recognised again, so that no other caller is given its frames.
NativeSite new_native_site(const Call& call, bool has_python) {
  std::vector<FramePlace> frames;
  Stack stack = native_stack(has_python, &frames);
  find_java(stack);
  NativeSite site;
  const auto caller = std::ranges::find(frames, call.frame, &FramePlace::bottom);
  size_t known = caller == frames.end() ? 0 : static_cast<size_t>(caller - frames.begin()) + 1;
  for (; known != 0 && known < frames.size(); ++known) {
    const Word place =
        place_of_return(address_of(stack.frames[known]), frames[known - 1], frames[known].bottom);
    if (place == 0) break;
    site.return_addresses.emplace_back(place, *pointer_at<Word>(place));
  }
  stack.frames.resize(known);
  std::string text;
  const Part<facts::Stack> places = stack_facts(std::make_shared<Stack>(stack));
  for (const facts::NativeFrame& frame : places->native)
    text += std::to_string(*frame.offset) + *frame.binary + "//";
  site.text = keep_text(text);
  return site;
}

// If the budget allows. A test begins with a new stack, so only then is it asked whether one runs.
void take_site(auto& sites, size_t limit, const auto& take) {
  guarded_once([&] {
    site_budget.spend([&] {
      if (sites.size() >= limit) sites.clear();
      if (!runs_tests && test_variable()) runs_tests = true;
      take();
    });
  });
}

TextPlace native_site(const Call& call, Word function, bool has_python) {
  auto& sites = own_launcher->native_sites;
  const uint64_t key = mixed(mixed(mixed(0, function), address_of(call.caller)), call.frame);
  for (auto found = sites.find(key); found != sites.end() && found->first == key; ++found) {
    if (is_current(found->second) && is_fresh(found->second.text)) return found->second.text;
  }
  TextPlace text = 0;
  take_site(sites, max_sites,
            [&] { text = sites.emplace(key, new_native_site(call, has_python))->second.text; });
  return text;
}

// Its `text` is 0 if the stack is new to this thread, or may soon be overwritten.
PythonSite known_python_site(uint64_t hash) {
  const auto& sites = own_launcher->python_sites;
  const auto found = sites.find(hash);
  return found != sites.end() && is_fresh(found->second.outermost) ? found->second : PythonSite();
}

// A new stack mostly differs from a known one in a few inner frames. Under pytest, for example, the outer
// forty are the same in every test. So only the new frames are written, and each leads to its caller.
// Before Python 3.12 a frame may only seem known, so all are read, and keep_text finds those that it has.
PythonSite new_python_site() {
  const std::vector<PythonFrame> frames = python_frames();
  PythonSite site;
  size_t new_frames = python_numbers_its_code() ? 0 : frames.size();
  for (; new_frames < frames.size(); ++new_frames) {
    site = known_python_site(frames[new_frames].stack_hash);
    if (site.text != 0) break;
  }
  for (const PythonFrame& frame : std::span(frames).first(new_frames) | std::views::reverse) {
    const std::string line = frame.text();
    site.text = keep_text(std::to_string(site.text) + line);
    if (site.outermost == 0) site.outermost = site.text;
    // loss.backward() launches one kernel itself, from this function, before it hands over to autograd.
    site.begins_backward = line.ends_with(" in _make_grads\n");
    if (python_numbers_its_code() || &frame == frames.data())
      own_launcher->python_sites[frame.stack_hash] = site;
  }
  return site;
}

PythonSite python_site(uint64_t hash) {
  PythonSite site = known_python_site(hash);
  if (site.text == 0) [[unlikely]]
    take_site(own_launcher->python_sites, max_python_sites, [&] { site = new_python_site(); });
  return site;
}

// Java's frames are kept as one text.
TextPlace java_site(uint64_t hash) {
  auto& sites = own_launcher->python_sites;
  TextPlace text = known_python_site(hash).text;
  if (text != 0) return text;
  take_site(sites, max_sites, [&] {
    text = keep_text(java_stack());
    sites[hash] = {.text = text, .outermost = text};
  });
  return text;
}

TextPlace test_site() {
  Launcher& own = *own_launcher;
  const char* variable = runs_tests.load(std::memory_order_relaxed) ? test_variable() : nullptr;
  if (!variable) return 0;
  if (own.test_variable != variable || !is_fresh(own.test))
    guarded_once([&] { own.test_variable = variable, own.test = keep_text(current_test()); });
  return own.test;
}

}  // namespace

// Many kernels are launched from one stack, so a text that was kept of late is not kept again.
TextPlace keep_text(std::string_view text) {
  static std::array<TextPlace, 4096> recent;
  InFlight& all = *in_flight;
  const Lock lock;
  TextPlace& place = recent[std::hash<std::string_view>()(text) % recent.size()];
  if (is_fresh(place) && all.text_at(place) == text) return place;
  const uint64_t begin = all.text_size;
  const size_t offset = begin % all.text.size();
  const size_t before_end = text.copy(&all.text[offset], all.text.size() - offset);
  text.copy(all.text.data(), all.text.size(), before_end);
  all.text[(begin + text.size()) % all.text.size()] = '\0';
  all.text_size = begin + text.size() + 1;
  return place = begin + 1;
}

bool is_fresh(TextPlace text) {
  const InFlight& all = *in_flight.load(std::memory_order_relaxed);
  return text != 0 && all.text_size.load(std::memory_order_relaxed) + 1 - text < all.text.size() / 2;
}

void add_site(InFlight::Launch& record, const Call& call) {
  const uint64_t hash = python_stack_hash();
  const PythonSite python = hash == 0 ? PythonSite() : python_site(hash);
  record.python = python.text;
  record.forward = forward_site(python);
  record.native = native_site(call, record.function, hash != 0);
  if (has_java.load(std::memory_order_relaxed) && hash == 0) [[unlikely]] {
    if (const uint64_t java = java_stack_hash()) record.python = java_site(java);
  }
  record.test = test_site();
}

}  // namespace misfire::layer
