// Which launches count as unfinished, by the marks and by the order that CUDA keeps.
#include "diagnose/facts/in_flight.hpp"

#include "tests/support.hpp"

namespace misfire {
namespace {

using facts::InFlight;

// A launch is named by its function, which is its place among all launches, from 1.
class InFlightTest : public testing::Test {
 protected:
  using Names = std::vector<facts::Address>;

  InFlight::Lane& add_lane(facts::Address stream) {
    InFlight::Lane& lane = all.lanes.at(all.lane_count++);
    lane.queue.context = 1;
    lane.queue.key = stream;
    return lane;
  }

  InFlight::Launch& launch(InFlight::Lane& lane, bool is_marked = true) {
    InFlight::Launch& record = all.launches.at(all.launch_count++);
    record.function = all.launch_count;
    record.lane = static_cast<uint32_t>(&lane - all.lanes.data());
    record.number = ++lane.last;
    record.is_marked = is_marked;
    record.began = ++now;
    record.issued = ++now;
    return record;
  }

  void start(const InFlight::Launch& record) {
    all.marks[0].at(record.lane) = static_cast<uint32_t>(record.number);
  }

  static Names names_of(const std::vector<const InFlight::Launch*>& launches) {
    Names names;
    for (const InFlight::Launch* one : launches) names.push_back(one->function);
    return names;
  }
  Names running() const { return names_of(facts::Unfinished(all).running); }
  Names waiting() const { return names_of(facts::Unfinished(all).waiting); }

  const std::unique_ptr<void, void (*)(void*)> zeros{std::calloc(1, sizeof(InFlight)), std::free};
  InFlight& all = *static_cast<InFlight*>(zeros.get());
  int64_t now = 100;
};

TEST_F(InFlightTest, TheLaunchOfTheLastMarkRunsUntilItsStreamIsSeenIdle) {
  InFlight::Lane& lane = add_lane(8);
  launch(lane);
  const InFlight::Launch& second = launch(lane);
  const InFlight::Launch& third = launch(lane);
  EXPECT_EQ(running(), Names{});
  EXPECT_EQ(waiting(), Names{1});
  start(second);
  EXPECT_EQ(running(), Names{2});
  EXPECT_EQ(waiting(), Names{});
  start(third);
  lane.idle = third.began;  // It was asked before that call had returned.
  EXPECT_EQ(running(), Names{3});
  lane.idle = ++now;
  EXPECT_EQ(running(), Names{});
}

TEST_F(InFlightTest, AMarkMayRunPast32Bits) {
  InFlight::Lane& lane = add_lane(8);
  lane.last = UINT32_MAX - 1;
  start(launch(lane));
  const InFlight::Launch& next = launch(lane);
  launch(lane);
  EXPECT_EQ(running(), Names{1});
  start(next);
  EXPECT_EQ(running(), Names{2});
}

TEST_F(InFlightTest, LaunchesWithoutAMarkRunWithTheOneBefore) {
  InFlight::Lane& lane = add_lane(8);
  const InFlight::Launch& first = launch(lane);
  launch(lane, false), launch(lane), launch(lane, false);
  start(first);
  EXPECT_EQ(running(), (Names{1, 2}));
  EXPECT_TRUE(facts::Unfinished(all).may_have_finished(&first));
}

TEST_F(InFlightTest, TwoThreadsWhoseCallsOverlapAreNotOrdered) {
  InFlight::Launch& first = launch(add_lane(8));
  const InFlight::Launch& second = launch(add_lane(8));
  start(first), start(second);
  EXPECT_EQ(running(), Names{2});
  first.issued = second.issued;
  EXPECT_EQ(running(), (Names{1, 2}));
}

TEST_F(InFlightTest, TheLegacyStreamOrdersOnlyTheBlockingStreamsOfItsContext) {
  InFlight::Lane& other = add_lane(8);
  InFlight::Lane& legacy = add_lane(1);
  legacy.is_legacy = true;
  start(launch(other)), start(launch(legacy));
  EXPECT_EQ(running(), (Names{1, 2}));
  other.is_blocking = true;
  EXPECT_EQ(running(), Names{2});
  other.queue.context = 2;
  EXPECT_EQ(running(), (Names{1, 2}));
}

TEST_F(InFlightTest, AWaitForAnEventClearsOnlyWhatCameBeforeItsRecord) {
  InFlight::Lane& recorder = add_lane(8);
  InFlight::Lane& waiter = add_lane(16);
  start(launch(recorder));
  InFlight::Wait& wait = waiter.waits[0];
  wait.queue.context = 1, wait.queue.key = 8, wait.time = ++now, wait.number = 1;
  const InFlight::Launch& behind = launch(waiter);
  EXPECT_EQ(running(), Names{1});
  EXPECT_EQ(waiting(), Names{2});
  start(behind);
  EXPECT_EQ(running(), Names{2});
  start(launch(recorder));
  EXPECT_EQ(running(), (Names{2, 3}));
}

TEST_F(InFlightTest, ALaunchIsKnownToRunOnlyIfItsStreamIsBusyWithNothingElse) {
  InFlight::Lane& lane = add_lane(8);
  const InFlight::Launch& last = launch(lane);
  start(last);
  EXPECT_TRUE(facts::Unfinished(all).may_have_finished(&last));
  lane.busy = ++now;
  EXPECT_FALSE(facts::Unfinished(all).may_have_finished(&last));
  lane.waits[0].number = last.number + 1;
  EXPECT_TRUE(facts::Unfinished(all).may_have_finished(&last));
}

TEST_F(InFlightTest, TheListIsCutWhileALaunchWhoseRecordIsLostMayRun) {
  InFlight::Lane& lane = add_lane(8);
  InFlight::Launch& lost = launch(lane);
  start(lost);
  const facts::Unfinished earlier(all);
  EXPECT_TRUE(!earlier.is_cut && earlier.is_intact(&lost));
  lane.lost_number = lost.number, lane.lost_issued = lost.issued, lost.number = 0;
  EXPECT_FALSE(earlier.is_intact(&lost));
  EXPECT_TRUE(facts::Unfinished(all).is_cut);
  start(launch(lane));
  EXPECT_FALSE(facts::Unfinished(all).is_cut);
}

TEST_F(InFlightTest, ATextIsReadAcrossTheEndOfTheRingUntilItIsOverwritten) {
  const uint64_t begin = all.text.size() - 2;
  all.text.at(begin) = 'a', all.text.at(begin + 1) = 'b', all.text.at(0) = 'c';
  all.text_size = begin + 4;
  EXPECT_EQ(all.text_at(begin + 1), "abc");
  EXPECT_EQ(all.text_at(0), "");
  EXPECT_EQ(all.text_at(begin + 9), "");
  all.text_size = begin + all.text.size() + 1;
  EXPECT_EQ(all.text_at(begin + 1), "");
}

TEST_F(InFlightTest, AFrameLeadsToItsCallerButNeverToALaterText) {
  const auto keep = [&](const std::string& text) {
    text.copy(&all.text.at(all.text_size), text.size());
    return all.text_size.fetch_add(text.size() + 1) + 1;
  };
  const uint64_t outer = keep("0 outer\n");
  const uint64_t inner = keep(std::to_string(outer) + " inner\n");
  EXPECT_EQ(all.frames_at(inner), " inner\n outer\n");
  EXPECT_EQ(all.frames_at(keep(" Java's\n frames\n")), " Java's\n frames\n");
  EXPECT_EQ(all.frames_at(keep(std::to_string(all.text_size + 1) + " damaged\n")), " damaged\n");
}

}  // namespace
}  // namespace misfire
