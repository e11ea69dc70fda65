#pragma once

#include <any>
#include <cstddef>
#include <map>
#include <typeindex>
#include <utility>

namespace hrrp {

/// One thread's working memory, for code whose types its caller does not know. It allocates only on first use.
class AnyScratch {
 public:
  /// `number` tells several of one type apart.
  template <class Work>
  Work& get(std::size_t number = 0) {
    std::any& slot = slots_[{std::type_index(typeid(Work)), number}];
    return slot.has_value() ? *std::any_cast<Work>(&slot) : slot.emplace<Work>();
  }

 private:
  std::map<std::pair<std::type_index, std::size_t>, std::any> slots_;
};

}  // namespace hrrp
