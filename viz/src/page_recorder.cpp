#include "page_recorder.hpp"

#include "coloring.hpp"
#include "world/world_state.hpp"

namespace carom::viz {
namespace {

/// Four digits of pi.
constexpr std::int64_t kMostHits = 4000;

std::int64_t hits_of(const Engine& engine) { return engine.tally().pair_collisions + engine.tally().wall_collisions; }

}  // namespace

PageRecorder::PageRecorder(std::string title, const Engine& engine, SampleClock clock, const Page::Limit& limit,
                           bool with_chains)
    : sampler_(std::move(title), with_chains), clock_(clock), page_(clock.remaining(), limit) {
  Page::check_body_count(engine.body_count());
  if (std::cmp_less_equal(engine.body_count(), kFewBodies)) start_.emplace(engine);
}

void PageRecorder::sample(const Engine& engine) {
  if (std::cmp_greater(engine.body_count(), Page::kMostBodies)) {
    throw OutputError("a source has made more bodies than a page holds: write a .gsd file");
  }
  if (page_.wants_next()) return add(engine);
  page_.skip();
  clock_.tick();
  note_hits(engine);
}

void PageRecorder::add(const Engine& engine) {
  sampler_.sample(engine, frame_);
  frame_.number = clock_.count();
  page_.add(frame_);
  clock_.tick();
  note_hits(engine);
}

void PageRecorder::finish(const Engine& engine) {
  sampler_.sample(engine, frame_);
  note_hits(engine);
  finish_at_last_frame();
}

void PageRecorder::finish_at_last_frame() {
  page_.insert(frame_);
  if (hits_ > 0 && hits_ <= kMostHits && page_.has_room_for(hits_, frame_)) add_hits();
}

void PageRecorder::note_edit(const std::optional<std::string>& title) {
  start_.reset();
  if (title) sampler_ = frames::Sampler(*title, sampler_.has_chains());
}

void PageRecorder::note_hits(const Engine& engine) {
  if (!start_ || hits_of(engine) - hits_of(*start_) == hits_) return;
  hits_ = hits_of(engine) - hits_of(*start_);
  hits_end_ = engine.time();
}

void PageRecorder::add_hits() {
  if (!start_) return;
  World scout = WorldState::world_of(Engine(*start_));
  World world = scout;
  scout.record_collisions();
  scout.advance_to(hits_end_);
  for (const Collision& hit : scout.collisions()) {
    // At its own time a hit is still to come.
    const double after = std::nextafter(hit.time, kInfinity);
    if (after <= world.time() || after > hits_end_) continue;
    world.advance_to(after);
    sampler_.sample(Engine::of(world), frame_);
    page_.insert(frame_);
  }
}

}  // namespace carom::viz
