#include "run/order.hpp"

namespace misfire {

std::vector<size_t> with_faults_spread(const Selection& selection) {
  std::vector<size_t> faulting;
  std::vector<size_t> others;
  for (size_t i = 0; i < selection.size(); ++i)
    (selection[i]->needs("faults") ? faulting : others).push_back(i);

  std::vector<size_t> order;
  auto other = others.begin();
  for (const size_t fault : faulting) {
    order.push_back(fault);
    for (size_t i = 0; i < others.size() / faulting.size(); ++i) order.push_back(*other++);
  }
  order.insert(order.end(), other, others.end());
  return order;
}

}  // namespace misfire
