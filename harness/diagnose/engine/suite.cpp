#include "diagnose/engine/suite.hpp"

#include "diagnose/engine/shown.hpp"

namespace misfire {
namespace {

using facts::Event;
using facts::EventKind;

bool returns_fault(const Event& event) {
  rules::Incident incident;
  incident.call = event.call.or_empty();
  incident.code = event.code;
  return incident.is_fault();
}

// The question has the time since which its runner has not been answered for. One without a test only says
// that the runner is there.
bool was_during(const facts::CallFacts& call, const Event& test_end) {
  return !test_end.test.is("") && call.time.has_value() && test_end.time.has_value() &&
         *call.time >= *test_end.time;
}

// The name comes from the environment, which a test may have cleared or replaced. Another runner, such as a
// worker of xdist, answers for its own calls under any name.
bool is_of_test(const Event& incident, const Event& test_end) {
  const bool is_of_runner = incident.pid == test_end.pid || incident.runner == test_end.pid;
  if (!is_of_runner && incident.runner.is(*incident.pid)) return false;
  return incident.test.is(*test_end.test) || (is_of_runner && was_during(incident, test_end));
}

// Whether every launch that may have faulted is known to have been made outside the test.
bool was_launched_elsewhere(const Event& fault, const Event& test_end) {
  return !fault.suspects.empty() && std::ranges::all_of(fault.suspects, [&](const facts::CallFacts& launch) {
    return launch.stack.has_value() && !launch.test.is(*test_end.test) && !was_during(launch, test_end);
  });
}

// It says what became of an incident.
bool is_sequel(const Event& event) {
  return event.event.is(EventKind::repeat) || event.event.is(EventKind::returned) ||
         event.event.is(EventKind::succeeded) || event.event.is(EventKind::exit);
}

}  // namespace

void Suite::scan(const facts::Events& events) {
  for (; scanned_ < events.size(); ++scanned_) {
    const Event& event = events[scanned_];
    if (!event.event.is(EventKind::incident) || !event.pid.has_value() || !event.id.has_value()) continue;
    places_[{event.pid, event.id}] = scanned_;
    unclaimed_.insert(scanned_);
  }
}

// The incidents of the test, in any process, and every fault of the runner's own process.
std::set<size_t> Suite::claim(const Event& test_end, const facts::Events& events) {
  std::set<size_t> own;
  std::erase_if(unclaimed_, [&](size_t place) {
    const Event& incident = events[place];
    const bool is_in_runner = incident.pid == test_end.pid;
    if (is_in_runner && dead_.contains(test_end.pid) && place > dead_.at(test_end.pid).place) return true;
    if (is_of_test(incident, test_end)) tests_[place] = test_end.test;
    if (!tests_.contains(place) && !(is_in_runner && returns_fault(incident))) return false;
    return own.insert(place).second;
  });
  return own;
}

// What a program would have left that did only what this test did.
facts::Events Suite::events_of(const std::set<size_t>& incidents, const Event& test_end,
                               const facts::Events& events) const {
  std::set<size_t> places = incidents;
  std::set<int> pids;
  for (const size_t place : incidents) {
    const Event& incident = events[place];
    pids.insert(incident.pid);
    std::vector<int> mentioned = incident.inner;  // They may be of an earlier test.
    if (incident.left_by.has_value()) mentioned.push_back(incident.left_by);
    for (const int id : mentioned) {
      if (const auto found = places_.find({incident.pid, id}); found != places_.end())
        places.insert(found->second);
    }
  }
  for (size_t place = *incidents.begin(); place < events.size(); ++place) {
    if (is_sequel(events[place]) && events[place].pid.has_value() && pids.contains(events[place].pid))
      places.insert(place);
  }
  facts::Events own{events.front()};
  for (const int pid : pids) own.emplace_back(facts::event_of(EventKind::hello)).pid = pid;
  for (const size_t place : places) {
    own.push_back(events[place]);
    if (tests_.contains(place)) own.back().test = tests_.at(place);
  }
  own.emplace_back(facts::event_of(EventKind::end)).exit = test_end.status;
  return own;
}

std::string Suite::culprit_of(const Finding& finding) const {
  const std::vector<facts::Frame> own = own_frames(finding.stack);
  return printable(fmt::format(
      "{}: {}{}", finding.test.empty() ? "code outside the tests" : finding.test, finding.headline,
      own.empty() ? "" : fmt::format(", at {}:{}", file_of(own[0], of_tests_), own[0].line)));
}

std::string Suite::findings_text(const Event& test_end, const std::set<size_t>& incidents,
                                 const facts::Events& events) {
  const std::string& test = test_end.test;
  Strings marker = split(test_end.text.or_empty(), ' ');
  std::erase(marker, "");
  const bool is_fault_foreign = std::ranges::any_of(
      incidents, [&](size_t place) { return was_launched_elsewhere(events[place], test_end); });
  const bool kills_context = std::ranges::any_of(incidents, [&](size_t place) {
    return events[place].pid == test_end.pid && returns_fault(events[place]);
  });
  Diagnosis found = misfire::diagnose(events_of(incidents, test_end, events), corpus_, [&](Finding& finding) {
    if (finding.fault && !is_fault_foreign) finding.test = test;
    // A fault may be folded into the mistake that led to it.
    if (kills_context && finding.pid == test_end.pid && (finding.fault || !dead_.contains(finding.pid)))
      dead_[finding.pid] = {culprit_of(finding), finding.test, *incidents.rbegin()};
    if (finding.test != test && !finding.fault) return;  // It has been judged, or will be at the end.
    finding.reason = allowed_.reason_for(finding, corpus_);
    if (finding.reason.empty() && finding.test == test && is_allowed_by_marker(finding, marker, corpus_))
      finding.reason = "the test expects it";
  });

  std::string text;
  for (const Finding& finding : found.findings) {
    if (finding.test == test || finding.fault) of_tests_.findings.push_back(finding);
    if (finding.test == test) {
      text += bulletin_.tell(finding, found, corpus_);
    } else if (!finding.fault && test_end.status != 0) {
      text += "misfire: this test was given an old error. The cause is " + culprit_of(finding) + "\n";
    }
  }
  for (const Finding& finding : found.handled) {
    if (finding.test == test || finding.fault) of_tests_.handled.push_back(finding);
  }
  // Those of a test that failed are only guesses at why it did.
  for (const std::string& note : test_end.status == 0 ? found.notes : Strings())
    add_once(of_tests_.notes, note);
  return text.empty() ? "" : text + slips_in_marker(marker, corpus_);
}

std::string Suite::judge(const Event& test_end, const facts::Events& events) {
  has_tests_ = true;
  of_tests_.folder = events.front().folder.or_empty();
  scan(events);
  const std::set<size_t> incidents = claim(test_end, events);
  std::string text = incidents.empty() ? "" : findings_text(test_end, incidents, events);
  const auto dead = dead_.find(test_end.pid);
  if (dead == dead_.end() || test_end.status == 0 || test_end.count == 0 ||
      test_end.test.is(dead->second.test))
    return text;
  dead->second.victims.insert(test_end.test);
  return text + "misfire: this test failed only because the CUDA context is dead. The cause is " +
         dead->second.culprit + "\n";
}

Diagnosis Suite::diagnose(const facts::Events& events) const {
  const auto allow = [&](Finding& finding) { finding.reason = allowed_.reason_for(finding, corpus_); };
  if (!has_tests_) return misfire::diagnose(events, corpus_, allow);
  facts::Events others;
  for (size_t place = 0; place < events.size(); ++place) {
    const Event& event = events[place];
    const bool is_incident = event.event.is(EventKind::incident);
    const auto dead = event.pid.has_value() ? dead_.find(event.pid) : dead_.end();
    const bool follows_fault =
        dead != dead_.end() && place > dead->second.place && (is_incident || !event.suspects.empty());
    const bool is_claimed = is_incident && place < scanned_ && !unclaimed_.contains(place);
    if (!is_claimed && !follows_fault) others.push_back(event);
  }
  Diagnosis all = misfire::diagnose(others, corpus_, allow);
  all.findings.insert(all.findings.end(), of_tests_.findings.begin(), of_tests_.findings.end());
  all.handled.insert(all.handled.end(), of_tests_.handled.begin(), of_tests_.handled.end());
  sort_findings(all);
  for (const std::string& note : of_tests_.notes) add_once(all.notes, note);
  for (const auto& [pid, dead] : dead_) {
    if (!dead.victims.empty())
      all.notes.push_back(fmt::format("{} failed only because the CUDA context was dead. The cause is {}",
                                      counted(dead.victims.size(), "test"), dead.culprit));
  }
  return all;
}

}  // namespace misfire
