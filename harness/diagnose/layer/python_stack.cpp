// The calling thread's Python stack. Libraries call CUDA without the interpreter's lock, and taking it could
// deadlock, so this only reads: no other thread changes these frames.
#include <cstdio>
#include <ranges>
#include <unordered_map>

#include "memory.hpp"
#include "state.hpp"

// Null unless the process is a Python.
// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {
__attribute__((weak)) int Py_IsInitialized();
__attribute__((weak)) const char* Py_GetVersion();
__attribute__((weak)) const char* PyGILState_GetThisThreadState();
__attribute__((weak)) int PyFrame_GetLineNumber(const char*);
__attribute__((weak)) int PyCode_Addr2Line(const char*, int);
__attribute__((weak)) int PyUnstable_InterpreterFrame_GetLine(const char*);
__attribute__((weak)) ssize_t PyUnicode_GetLength(const char*);
__attribute__((weak)) uint32_t PyUnicode_ReadChar(const char*, ssize_t);
__attribute__((weak)) void _PyEval_EvalFrameDefault();
extern __attribute__((weak)) const std::array<uint64_t, 64> _PyRuntime;
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)

namespace misfire::layer {
namespace {

constexpr size_t max_python_frames = 400;
constexpr size_t max_frame_texts = 16384;

// The offsets of members in the structs of one version of CPython.
struct PythonLayout {
  int minor = 0;
  size_t frame;      // Of a thread's state. In 3.11 and 3.12, that leads to a _PyCFrame,
  size_t in_cframe;  // which has the frame here.
  size_t previous, code, instruction, owner;  // Of a frame.
  size_t file, name;                          // Of a code object,
  size_t stamp = 0;  // and its first line, or from 3.12 its version, which no other has.
};

constexpr std::array python_layouts{
    PythonLayout{6, 24, 0, 24, 32, 120, 0, 96, 104, 36}, PythonLayout{7, 24, 0, 24, 32, 104, 0, 96, 104, 36},
    PythonLayout{8, 24, 0, 24, 32, 104, 0, 104, 112, 40},
    PythonLayout{9, 24, 0, 24, 32, 104, 0, 104, 112, 40},
    PythonLayout{10, 24, 0, 24, 32, 96, 0, 104, 112, 40},
    PythonLayout{11, 56, 8, 48, 32, 56, 69, 112, 120, 72},
    PythonLayout{12, 56, 0, 8, 0, 56, 70, 112, 120, 92},
    // From 3.13, the runtime begins with a table of offsets for debuggers. These are places in that table.
    PythonLayout{13, 23, 0, 29, 30, 31, 33, 35, 36}, PythonLayout{14, 26, 0, 32, 33, 34, 36, 40, 41},
    PythonLayout{15, 26, 0, 40, 41, 42, 44, 48, 49}};

PythonLayout find_python_layout() {
  const std::string_view version = Py_GetVersion ? Py_GetVersion() : "";
  const long minor = version.starts_with("3.") ? std::strtol(&version[2], nullptr, 10) : 0;
  const auto* known = std::ranges::find(python_layouts, minor, &PythonLayout::minor);
  if (known == python_layouts.end() || !Py_IsInitialized || !PyGILState_GetThisThreadState) return {};
  PythonLayout at = *known;
  if (minor < 13) return at;
  if (!&_PyRuntime || std::memcmp(_PyRuntime.data(), "xdebugpy", 8) != 0) return {};
  for (size_t* place : {&at.frame, &at.previous, &at.code, &at.instruction, &at.owner, &at.file, &at.name})
    *place = _PyRuntime.at(*place);
  constexpr size_t version_before_file = 20;
  at.stamp = at.file - version_before_file;
  return at;
}

const char* member(const char* object, size_t offset) {
  return pointer_at<char>(copy_of<Word>(object + offset) & ~Word{3});  // From 3.14, some are tagged.
}

const PythonLayout python_layout = find_python_layout();

// Calls visit(frame, code) for each frame, innermost first.
void for_each_python_frame(const auto& visit) {
  constexpr char first_owner_in_c = 3;  // Such a frame only marks a call from C.
  const PythonLayout& at = python_layout;
  const char* thread = at.minor == 0 || python_has_ended() ? nullptr : PyGILState_GetThisThreadState();
  const char* frame = thread ? member(thread, at.frame) : nullptr;
  if (frame && (at.minor == 11 || at.minor == 12)) frame = member(frame, at.in_cframe);
  for (size_t count = 0; frame && count < max_python_frames; frame = member(frame, at.previous)) {
    if (at.owner != 0 && frame[at.owner] >= first_owner_in_c) continue;
    visit(frame, member(frame, at.code));
    ++count;
  }
}

int python_line(const char* frame, const char* code) {
  constexpr size_t instructions_in_3_11 = 184;
  if (python_layout.minor > 11) return PyUnstable_InterpreterFrame_GetLine(frame);
  if (python_layout.minor < 11) return PyFrame_GetLineNumber(frame);
  return PyCode_Addr2Line(code, static_cast<int>(copy_of<const char*>(frame + python_layout.instruction) -
                                                 (code + instructions_in_3_11)));
}

void add_python_text(std::string& result, const char* text) {
  for (ssize_t i = 0, size = std::min<ssize_t>(PyUnicode_GetLength(text), 500); i < size; ++i)
    add_escaped(result, PyUnicode_ReadChar(text, i));
}

std::string frame_text(const char* frame, const char* code) {
  std::string text = "  File \"";
  add_python_text(text, member(code, python_layout.file));
  text += "\", line " + std::to_string(python_line(frame, code)) + " in ";
  add_python_text(text, member(code, python_layout.name));
  return text + '\n';
}

uint32_t hash_of_file_and_line(const char* frame, const char* code) {
  const char* file = member(code, python_layout.file);
  auto hash = static_cast<uint32_t>(python_line(frame, code));
  for (ssize_t i = 0, size = PyUnicode_GetLength(file); i < size; ++i)
    hash = hash * 65599 + PyUnicode_ReadChar(file, i);
  return hash;
}

// A code object's address may be given to another later, so its file, its name and its stamp count too.
uint64_t frame_hash(const char* frame, const char* code) {
  const PythonLayout& at = python_layout;
  auto stamp = copy_of<uint32_t>(code + at.stamp);
  // What `exec` runs, such as a script or a statement of a notebook, is freed at once, and the name of its
  // file with it. All such code has 1 as its first line.
  if (!python_numbers_its_code() && stamp == 1 && member(frame, at.previous))
    stamp = hash_of_file_and_line(frame, code);
  const uint64_t hash = mixed(0, address_of(code) + (Word{copy_of<uint32_t>(frame + at.instruction)} << 32));
  return mixed(hash, copy_of<Word>(code + at.file) + 3 * copy_of<Word>(code + at.name) + (Word{stamp} << 32));
}

// A stack's hash is that of its innermost frame, plus this times the hash of its caller's stack.
constexpr uint64_t weight_of_caller = 0xbf58476d1ce4e5b3;

}  // namespace

void add_escaped(std::string& text, uint32_t letter) {
  if (letter >= ' ' && letter <= '~' && letter != '\\') return text.push_back(static_cast<char>(letter));
  std::array<char, 12> spelt{};
  std::snprintf(spelt.data(), spelt.size(), "\\U%08x", letter);
  text += spelt.data();
}

bool python_has_ended() { return Py_IsInitialized && Py_IsInitialized() == 0; }

bool is_python() { return python_layout.minor != 0; }

bool is_python_loop(Word function) {
  return is_python() && function == reinterpret_cast<Word>(&_PyEval_EvalFrameDefault);
}

bool python_numbers_its_code() { return python_layout.minor >= 12; }

// A new stack mostly has known frames, so their texts are kept.
std::string python_stack() {
  struct FrameTexts : std::unordered_map<uint64_t, std::string> {};
  std::string text;
  const Lock lock;
  FrameTexts& known = table<FrameTexts>();
  if (known.size() > max_frame_texts) known.clear();
  for_each_python_frame([&](const char* frame, const char* code) {
    std::string& line = known[frame_hash(frame, code)];
    if (line.empty() || !python_numbers_its_code()) line = frame_text(frame, code);
    text += line;
  });
  return text;
}

uint64_t python_stack_hash() {
  uint64_t hash = 0;
  uint64_t weight = 1;
  for_each_python_frame([&](const char* frame, const char* code) {
    hash += weight * frame_hash(frame, code);
    weight *= weight_of_caller;
  });
  return hash;
}

std::string PythonFrame::text() const { return frame_text(frame, code); }

std::vector<PythonFrame> python_frames() {
  std::vector<PythonFrame> frames;
  frames.reserve(64);
  for_each_python_frame([&](const char* frame, const char* code) { frames.push_back({frame, code}); });
  uint64_t hash = 0;
  for (PythonFrame& one : std::views::reverse(frames))
    one.stack_hash = hash = frame_hash(one.frame, one.code) + weight_of_caller * hash;
  return frames;
}

}  // namespace misfire::layer
