#include "collision/overlap.hpp"
#include "measure/summary.hpp"
#include "narrowphase/filter.hpp"
#include "parallel/per_thread.hpp"
#include "parallel/tasks.hpp"

namespace carom {
namespace {

/// A strip of about this many bodies stays in the cache.
constexpr std::int64_t kStripBodies = 1 << 14;
/// Only the strips of one pass over the bodies are copied at a time.
constexpr std::int64_t kMostPasses = 24;
constexpr std::int64_t kStripsPerPass = 16;

/// Cuts a large world into strips of about equally many bodies. Two bodies that overlap share a point, and so both
/// touch the strip that holds it.
struct Strips {
  int axis = 0;
  std::vector<double> cuts;  ///< Rising. There is one strip more than there are of them.
  std::int64_t per_pass = kStripsPerPass;

  explicit Strips(const Engine& engine) {
    // A machine may have a rank on every core, and each makes these copies.
    if (!engine.ranks().is_alone()) per_pass = std::clamp<std::int64_t>(engine.threads(), 2, kStripsPerPass);
    const std::int64_t count =
        std::min(engine.body_count() / engine.ranks().size() / kStripBodies, kMostPasses * per_pass - 1);
    if (count == 0) return;
    constexpr int kSampleStride = 251;
    std::vector<BodyState> sample =
        engine.bodies_where([](const BodyState& body) { return body.id % kSampleStride == 0; });
    if (sample.empty()) return;
    std::array<std::vector<double>, 2> both;
    for (const int each : {0, 1}) {
      std::ranges::sort(sample, {}, [each](const BodyState& body) { return along(body.position, each); });
      for (std::int64_t cut = 1; cut <= count; ++cut) {
        both[each].push_back(along(sample[(sample.size() - 1) * cut / (count + 1)].position, each));
      }
    }
    axis = both[0].back() - both[0].front() > both[1].back() - both[1].front() ? 0 : 1;
    cuts = std::move(both[axis]);
  }

  [[nodiscard]] std::int64_t size() const { return std::ssize(cuts) + 1; }
  /// Where a strip begins, and the one before it ends.
  [[nodiscard]] double edge(std::int64_t strip) const {
    if (strip == 0) return -kInfinity;
    return strip < size() ? cuts[strip - 1] : kInfinity;
  }
};

/// A body, and its place in a periodic image in which it touches the box.
struct Sighting {
  BodyState body;
  Image image;
};

using Pass = std::array<std::vector<Sighting>, kStripsPerPass>;

/// Adds bodies to the strips from `first` on that they touch, in each of their images.
void deal_out(const Model& model, const Strips& strips, std::int64_t first, std::span<const BodyState> bodies,
              Pass& pass) {
  const std::int64_t count = strips.per_pass;
  std::array<double, kStripsPerPass + 1> edges{};
  for (std::int64_t strip = 0; strip <= kStripsPerPass; ++strip)
    edges[strip] = strips.edge(first + std::min(strip, count));
  const Bounds box = model.box.clipped(kPlane);
  for (const BodyState& body : bodies) {
    const auto deal = [&](Image image, const Bounds& bounds) {
      const double low = along(bounds.low, strips.axis);
      const double high = along(bounds.high, strips.axis);
      if (high < edges.front() || low > edges.back()) return;
      std::int64_t strip = std::count_if(edges.begin() + 1, edges.end(), [low](double edge) { return edge < low; });
      for (; strip < count && edges[strip] <= high; ++strip) pass[strip].push_back({body, image});
    };
    const Bounds bounds = bounds_of(model, body);
    if (box.contains(bounds.grown(rounding_at(body.position, 0)))) {
      deal({}, bounds);
      continue;
    }
    model.box.for_each_image([&](Image image) {
      const Bounds shifted = bounds.shifted(model.box.shift_of(image));
      if (shifted.overlaps(box)) deal(image, shifted);
    });
  }
}

/// Finds the worst overlap in one strip after another. Working memory for one thread.
class OverlapSearch {
 public:
  void search(const Model& model, std::span<const Sighting> strip) {
    if (strip.empty()) return;
    for (const Sighting& one : strip) {
      const double depth = deepest_fixed_overlap(model, placed(model, one.body)).depth;
      if (depth > 0) worst = std::max(worst, depth / width_of(model.species[one.body.species]));
    }
    if (!search_grid(model, strip)) search_tree(model, strip);
  }

  std::vector<Sighting> merged;
  double worst = 0;

 private:
  void test(const Model& model, const BodyState& one, const BodyState& other) {
    if (one.id == other.id) return;
    const BodyState& low = one.id < other.id ? one : other;
    const BodyState& high = one.id < other.id ? other : one;
    const double depth = overlap_depth(model, placed(model, low), placed(model, high));
    worst =
        std::max(worst, depth / std::min(width_of(model.species[low.species]), width_of(model.species[high.species])));
  }

  /// Returns false if the bodies are too uneven, in place or in size, for one grid.
  bool search_grid(const Model& model, std::span<const Sighting> strip) {
    constexpr std::size_t kMostCellMates = 8;
    const auto position_of = [&](const Sighting& one) { return one.body.position + model.box.shift_of(one.image); };
    Bounds extent;
    double largest = 0;
    for (const Sighting& one : strip) {
      extent.include(position_of(one));
      largest = std::max(largest, model.species[one.body.species].radius);
    }
    const double unit = taxicab_length(extent.size()) + largest;
    const double padding = kFloatPadding + 16 * rounding_at(absolute(extent.low) + model.box.period(), unit) / unit;
    x_.resize(strip.size());
    y_.resize(strip.size());
    place_.resize(strip.size());
    for (std::size_t index = 0; index < strip.size(); ++index) {
      const Vec2 position = (position_of(strip[index]) - extent.low) * (1 / unit);
      x_[index] = static_cast<float>(position.x);
      y_[index] = static_cast<float>(position.y);
    }
    const FloatBox box{0, 0, static_cast<float>(extent.size().x / unit), static_cast<float>(extent.size().y / unit)};
    const auto margin = static_cast<float>(largest / unit + padding);
    grid_.sort(x_, y_, box, std::max(1.5F * Grid::spacing(box, strip.size()), 2 * margin), place_);
    if (grid_.squared_occupancy() > kMostCellMates * strip.size()) return false;

    proxies_.reset(strip.size());
    order_.resize(strip.size());
    for (std::uint32_t index = 0; index < strip.size(); ++index) {
      const std::uint32_t place = place_[index];
      order_[place] = index;
      proxies_.x[place] = x_[index];
      proxies_.y[place] = y_[index];
      proxies_.radius[place] = static_cast<float>(model.species[strip[index].body.species].radius / unit + padding);
    }
    for (const Candidate pair : filter_.find_pairs(grid_, proxies_, margin)) {
      test(model, strip[order_[pair.first]].body, strip[order_[pair.second]].body);
    }
    return true;
  }

  void search_tree(const Model& model, std::span<const Sighting> strip) {
    std::vector<BodyState> bodies(strip.size());
    std::ranges::transform(strip, bodies.begin(), &Sighting::body);
    // This thread may search another strip while it waits for the tree, so `strip` is not used again.
    const BodyTree tree(model, std::move(bodies));
    for (const BodyState& body : tree.bodies()) {
      tree.near(model, bounds_of(model, body), [&](const BodyState& other) {
        if (other.id > body.id) test(model, body, other);
      });
    }
  }

  std::vector<float> x_, y_;
  std::vector<std::uint32_t> place_, order_;
  Grid grid_;
  Proxies proxies_;  ///< Their steps stay 0.
  Filter filter_;
};

}  // namespace

double max_overlap(const Engine& engine) {
  const Model& model = engine.model();
  const Strips strips(engine);
  const std::vector<BodyState> beside = engine.bodies_beside();
  PerThread<Pass> dealt;
  PerThread<OverlapSearch> searches;
  for (std::int64_t first = 0; first < strips.size(); first += strips.per_pass) {
    engine.visit_bodies(
        [&](std::span<const BodyState> bodies) { deal_out(model, strips, first, bodies, dealt.local()); });
    deal_out(model, strips, first, beside, dealt.local());
    engine.execute([&] {
      for_each_index(std::min(strips.per_pass, strips.size() - first), [&](std::size_t strip) {
        OverlapSearch& search = searches.local();
        search.merged.clear();
        for (Pass& pass : dealt) {
          search.merged.insert(search.merged.end(), pass[strip].begin(), pass[strip].end());
          pass[strip].clear();
        }
        search.search(model, search.merged);
      });
    });
  }
  double worst = 0;
  for (const OverlapSearch& search : searches) worst = std::max(worst, search.worst);
  return engine.ranks().most(worst);
}

}  // namespace carom
