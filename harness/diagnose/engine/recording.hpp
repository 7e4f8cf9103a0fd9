// Puts the events in order: one incident for each call of the program's, with what became of it.
#pragma once

#include <deque>

#include "diagnose/facts/read.hpp"
#include "diagnose/rules/common/incident.hpp"
#include "model/platform.hpp"

namespace misfire {

// A launch that had not finished when its process was ended, or that has not finished for a long time.
struct UnfinishedLaunch : facts::CallFacts {
  facts::Fact<int> pid;
  facts::Fact<int> rank;
  facts::Fact<int64_t> seen_at;
  bool has_process_ended = false;
};

// What is known of the program as a whole.
struct WatchedProgram {
  std::optional<int> exit;  // Empty while the program runs.
  int signal = 0;
  bool watched = false;
  bool is_complete = true;         // False if a mistake may have gone unrecorded. A note says why.
  bool is_complete_so_far = true;  // The same, but true where the only reason is that processes still run.
  std::string folder;              // Places are named from here.
  Strings notes;
  Platform platform;  // Of the first GPU that it used.
  std::vector<UnfinishedLaunch> unfinished;
};

struct Recording : WatchedProgram {
  std::deque<rules::Incident> incidents;  // They point to each other, and into the events.
  bool has_unwatched_runtime = false;  // The user's own binary loaded the driver, as a static runtime does.
};

Recording recording_of(const facts::Events& events);

}  // namespace misfire
