#include "diagnose/engine/recording.hpp"

#include <fmt/format.h>

#include <csignal>
#include <map>

#include "diagnose/dump/dump.hpp"
#include "diagnose/rules/common/recovery.hpp"

namespace misfire {
namespace {

using facts::Event;
using facts::EventKind;
using facts::Fact;
using rules::Error;
using rules::Incident;

using Key = std::pair<int, int>;  // A process, and an incident's id in it.

// Threads write in any order, so a count or an answer may come before its incident.
struct Entry {
  const Event* event = nullptr;
  size_t place = 0;
  size_t last_failure = 0;
  int64_t count = 1;
  Fact<int> answer;
  bool is_inner = false;

  Fact<int> code() const {
    // A runtime that logs one of these gives only one error for it.
    const std::string logged = event->library.is(facts::Library::log) ? join(event->log, "") : "";
    if (logged.starts_with("Invalid device number")) return Error("INVALID_DEVICE").number;
    if (contains(logged, " Dimensions (") || logged.starts_with("Total threads"))
      return Error("InvalidConfiguration").number;
    return answer.has_value() ? answer : event->code;
  }
};

// Gives `target` each fact of `source` that it lacks.
void fill_in(facts::Incident& target, const facts::Incident& source) {
  std::vector<const void*> members;
  for_each_member(const_cast<facts::Incident&>(source),
                  [&](auto, const auto& member) { members.push_back(&member); });
  for_each_member(target, [next = members.begin()]<class Member>(auto, Member& member) mutable {
    const auto* other = static_cast<const Member*>(*next++);
    if (!facts::is_given(member)) member = *other;
  });
}

class EventReader {
 public:
  Recording read(const facts::Events& events) {
    for (size_t place = 0; place < events.size(); ++place) {
      try {
        take(events[place], place);
      } catch (const facts::Missing&) {
        damage_.emplace_back("it lacks its kind, its number or its call");
      }
    }
    add_incidents();
    add_unfinished();
    if (!has_driver_ && recording_.exit) add_missing_drivers();
    for (Incident& incident : recording_.incidents) {
      incident.has_exited = statuses_.contains(incident.process);
      incident.ended_well = incident.has_exited ? statuses_[incident.process] == 0 : recording_.exit == 0;
    }
    if (!damage_.empty())
      note_gap(fmt::format("{} could not be read, so a mistake may be missing: {}",
                           counted(damage_.size(), "incident"), damage_.front()));
    return std::move(recording_);
  }

 private:
  void note(const std::string& text) { add_once(recording_.notes, text); }
  void note_gap(const std::string& text) {
    note(text);
    recording_.is_complete = recording_.is_complete_so_far = false;
  }

  void note_platform(const Event& event) {
    Platform& platform = recording_.platform;
    if (platform.has_gpu() || !event.installation.has_value()) return;
    const facts::Device& gpu = event.device.or_empty();
    const facts::Installation& installation = event.installation;
    platform.gpu = gpu.name.or_empty();
    if (gpu.major.has_value() && gpu.minor.has_value())
      platform.arch = parse_arch(fmt::format("{}.{}", *gpu.major, *gpu.minor));
    platform.mig = contains(platform.gpu, " MIG ");
    platform.driver = release_of_library(installation.driver.or_empty());
    platform.kernel_driver = parse_version(installation.kernel_driver.or_empty());
    if (const Fact<int>& api = installation.driver_api; api.has_value())
      platform.driver_api = parse_cuda_version(fmt::format("{}.{}", api / 1000, api % 1000 / 10));
  }

  // Nothing is told of a process that called exit(0), or that has a fault's finding. A launch that may have
  // finished unseen is told only if the job failed, and its process was killed or left by _exit.
  void add_unfinished() {
    for (const auto& [process, event] : unfinished_) {
      const bool has_ended = event->event == EventKind::unfinished;
      const bool has_exited = statuses_.contains(process);
      const bool is_told =
          has_ended ? recording_.exit && !(has_exited && statuses_[process] == 0) : !recording_.exit;
      if (faults_.contains(process) || !is_told) continue;
      const bool was_cut_off = recording_.exit != 0 && (!has_exited || statuses_[process] > 128);
      for (const facts::CallFacts& launch : event->suspects) {
        if (!has_ended || was_cut_off || !launch.may_have_finished)
          recording_.unfinished.push_back({launch, event->pid, ranks_[process], event->time, has_ended});
      }
      if (takes_dumps_ && was_cut_off && recording_.exit == 128 + SIGSEGV)
        note_gap(
            "a kernel may have faulted, since the driver can crash before it has written the dump. Run again "
            "without --dump");
      if (event->has_more_suspects && (!has_ended || was_cut_off))
        note("more launches may not have finished than are listed");
    }
  }

  void take(const Event& event, size_t place) {
    const auto process = [&] { return processes_[event.pid]; };
    const auto entry = [&]() -> Entry& { return entries_[{process(), event.id}]; };
    const std::string& cause = event.cause.or_empty();
    recording_.watched |= event.event == EventKind::hello || event.event == EventKind::incident;
    switch (*event.event) {
      case EventKind::hello:
        processes_[event.pid] = ++process_count_;
        return;
      case EventKind::incident:
        if (!event.call.has_value()) throw facts::Missing();
        entry().event = &event;
        entry().place = entry().last_failure = place;
        if (!event.suspects.empty() || event.has_more_suspects || event.dump.has_value())
          faults_.try_emplace(process(), &event);
        note_platform(event);
        for (const int inner : event.inner) entries_[{process(), inner}].is_inner = true;
        return;
      case EventKind::repeat:
        entry().count = event.count;
        entry().last_failure = place;
        return;
      case EventKind::returned:
        entry().answer = event.code;
        return;
      case EventKind::succeeded:
        successes_[{process(), event.group}] = place;
        return;
      case EventKind::launched:
        ranks_[process()] = event.rank;
        return note_platform(event);
      case EventKind::wants_driver:
        recording_.has_unwatched_runtime |= is_in_own_binary(event.stack);
        return wanting_driver_.push_back({process(), &event});
      case EventKind::has_driver:
        has_driver_ = true;
        return;
      case EventKind::unknown_call:
        return note(*event.call +
                    " is newer than this Misfire: its failures are reported, but not what it makes or ends");
      case EventKind::limit:
        return note_gap(fmt::format("a process failed in over {} ways, and the rest were not recorded",
                                    *event.incidents));
      case EventKind::exit:
        statuses_[process()] = event.status;
        return;
      case EventKind::start:
        recording_.folder = event.folder.or_empty();
        takes_dumps_ = event.takes_dumps;
        return;
      case EventKind::end:
        recording_.exit = *event.exit;
        if (event.signal.has_value()) recording_.signal = event.signal;
        return;
      case EventKind::off:
        return note_gap("watching was turned off, and the program went on without it: " + cause);
      case EventKind::left_running:
        recording_.is_complete = false;
        return note("processes outlived the program, and what they do from now on is not in this report" +
                    (cause.empty() ? "" : ": " + cause));
      case EventKind::no_lines:
        return note("some lines of C++ are not known: " + cause);
      case EventKind::damaged:
        return damage_.push_back(cause);
      case EventKind::stalled:
      case EventKind::unfinished:
        return unfinished_.emplace_back(process(), &event), void();
      case EventKind::test_end:
        return;
    }
  }

  // Of the driver's calls inside a call of the runtime: one with a dead handle, or else the last failure that
  // is not routine. Without either, it is the outer call itself.
  const Entry& most_telling(int process, const Entry& outer) const {
    const Entry* telling = &outer;
    for (const int id : outer.event->inner) {
      const Entry& inner = entries_.at({process, id});
      if (!inner.event || !inner.code().has_value() || inner.code() == 0) continue;
      if (inner.event->suspicion.has_value()) return inner;
      if (!rules::is_routine(inner.event->call, inner.code())) telling = &inner;
    }
    return *telling;
  }

  Incident incident_of(int process, const Entry& entry) const {
    const Event& outer = *entry.event;
    const Entry& telling = most_telling(process, entry);
    const bool was_passed_on = !outer.suspicion.has_value();
    Incident incident{*telling.event};
    fill_in(incident, outer);
    incident.code = telling.code();
    if (const auto fault = faults_.find(process); fault != faults_.end() && incident.is_fault()) {
      incident.suspects = fault->second->suspects;
      incident.has_more_suspects = fault->second->has_more_suspects;
      if (!incident.assertion.has_value()) {
        incident.assertion = fault->second->assertion;
        incident.asserting_function = fault->second->asserting_function;
      }
      incident.dump = fault->second->dump;
      if (!incident.faulted_page.has_value()) incident.faulted_page = fault->second->faulted_page;
      incident.closed_mappings = fault->second->closed_mappings;
      incident.time = fault->second->time;
      if (incident.gave("ASSERT")) core_dump::narrow_to_asserting_kernel(incident);
    }
    // Where the launch has no record, the layer's own wait for it still shows that it is guilty.
    if (incident.synced && incident.suspects.empty()) incident.suspects = {outer};
    incident.outer = &outer;
    incident.outer_call = outer.call;
    incident.outer_code = entry.code();
    incident.program_call = outer.within.has_value() ? *outer.within : static_runtime_call(outer.stack);
    if (incident.program_call.empty()) incident.program_call = outer.call;
    incident.process = process;
    incident.count = entry.count;
    incident.has_returned = was_passed_on || entry.answer.has_value();
    const auto success = successes_.find({process, telling.event->group.or_empty()});
    incident.is_recovered = success != successes_.end() && success->second > telling.last_failure;
    incident.is_absorbed =
        was_passed_on && ((outer.within.has_value() && !outer.synced) ||
                          (incident.is_recovered && rules::is_retried_by_runtime(incident)));
    return incident;
  }

  void add_incidents() {
    std::map<size_t, Key> in_order;
    for (const auto& [key, entry] : entries_) {
      if (entry.event && (!entry.is_inner || entry.event->synced)) in_order[entry.place] = key;
    }
    std::map<Key, Incident*> added;
    for (const auto& [place, key] : in_order) {
      Incident& incident = recording_.incidents.emplace_back(incident_of(key.first, entries_[key]));
      if (incident.left_by.has_value()) {
        Incident* origin = added[{key.first, incident.left_by}];
        if (origin) origin->reports.push_back(&incident);
        incident.origin = origin;
      }
      added[key] = &incident;
    }
    // A call of the program's that returns the fault after all takes the place of the layer's own report.
    for (Incident& incident : recording_.incidents) {
      incident.is_replaced =
          incident.unasked && std::ranges::any_of(recording_.incidents, [&](const Incident& other) {
            return other.process == incident.process && other.is_fault() && !other.unasked &&
                   !other.is_absorbed;
          });
    }
  }

  // A runtime that is linked statically cannot be heard, but without a driver it has only one answer.
  void add_missing_drivers() {
    for (const auto& [process, event] : wanting_driver_) {
      const std::string call = static_runtime_call(event->stack);
      Incident& incident = recording_.incidents.emplace_back(Incident{*event});
      incident.call = "dlopen";
      incident.outer = event;
      incident.outer_call = incident.program_call = call.empty() ? "dlopen" : call;
      if (!call.empty()) incident.code = incident.outer_code = Error("InsufficientDriver").number;
      incident.process = process;
    }
  }

  Recording recording_;
  std::map<int, int> processes_;  // By pid.
  int process_count_ = 0;
  std::map<Key, Entry> entries_;
  std::map<std::pair<int, std::string>, size_t> successes_;  // The place of the last, by process and group.
  std::vector<std::pair<int, const Event*>> wanting_driver_;
  std::map<int, int> statuses_;
  std::map<int, Fact<int>> ranks_;
  std::map<int, const Event*> faults_;  // The incident of each process that has the facts of its fault.
  std::vector<std::pair<int, const Event*>> unfinished_;
  bool has_driver_ = false;
  bool takes_dumps_ = false;
  Strings damage_;
};

}  // namespace

Recording recording_of(const facts::Events& events) { return EventReader().read(events); }

}  // namespace misfire
