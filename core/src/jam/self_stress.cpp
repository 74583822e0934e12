// Minimises the sum of the squared shortfalls by Newton's method. What shortfalls remain at the minimum are the forces.
#include "jam/self_stress.hpp"

#include <Eigen/SparseCholesky>

namespace carom {
namespace {

using Matrix = Eigen::SparseMatrix<double>;

constexpr int kMostSteps = 200;
constexpr int kLineSearchSteps = 40;
/// A shortfall below this is none.
constexpr double kMet = 1e-6;
/// Makes the system definite where bodies are free to move.
constexpr double kDamping = 1e-13;

Matrix opening_matrix(std::span<const Strut> struts, int body_count) {
  std::vector<Eigen::Triplet<double>> terms;
  for (int row = 0; const Strut& strut : struts) {
    for (int end = 0; end < 2; ++end) {
      terms.emplace_back(row, 2 * strut.bodies[end], strut.opening[end].x);
      terms.emplace_back(row, 2 * strut.bodies[end] + 1, strut.opening[end].y);
    }
    ++row;
  }
  Matrix matrix(std::ssize(struts), Eigen::Index{2} * body_count);
  matrix.setFromTriplets(terms.begin(), terms.end());
  return matrix;
}

/// The share of a step that leaves the least shortfall.
double best_share(const Eigen::VectorXd& shortfall, const Eigen::VectorXd& gain) {
  const auto still_gains = [&](double share) {
    // Eigen's own sums depend on the vector width.
    double slope = 0;
    for (Eigen::Index row = 0; row < gain.size(); ++row) {
      slope += std::max(shortfall[row] - share * gain[row], 0.0) * gain[row];
    }
    return slope >= 0;
  };
  if (still_gains(1)) return 1;
  double low = 0;
  double high = 1;
  for (int step = 0; step < kLineSearchSteps; ++step) {
    const double middle = 0.5 * (low + high);
    (still_gains(middle) ? low : high) = middle;
  }
  return high;
}

}  // namespace

std::vector<double> find_self_stress(std::span<const Strut> struts, int body_count) {
  if (struts.empty()) return {};
  const Matrix opening = opening_matrix(struts, body_count);
  Eigen::VectorXd shortfall(opening.rows());
  std::ranges::transform(struts, shortfall.begin(), &Strut::demand);
  Eigen::SimplicialLDLT<Matrix> factors;
  factors.setShift(kDamping);
  for (int step = 0; step < kMostSteps; ++step) {
    const Eigen::VectorXd forces = shortfall.cwiseMax(0.0);
    if (forces.maxCoeff() < kMet) break;
    const Eigen::VectorXd net_forces = opening.transpose() * forces;
    if (net_forces.cwiseAbs().maxCoeff() <= kImbalance * forces.maxCoeff()) return {forces.begin(), forces.end()};

    // Zeros stay in the matrix, so that its pattern is the same in every step.
    const Matrix loaded = Eigen::VectorXd(forces.cwiseSign()).asDiagonal() * opening;
    const Matrix stiffness = opening.transpose() * loaded;
    if (step == 0) factors.analyzePattern(stiffness);
    factors.factorize(stiffness);
    if (factors.info() != Eigen::Success) break;
    const Eigen::VectorXd gain = opening * Eigen::VectorXd(factors.solve(net_forces));
    shortfall -= best_share(shortfall, gain) * gain;
  }
  return {};
}

}  // namespace carom
