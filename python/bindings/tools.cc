#include "bridge.h"
#include "core/error.h"
#include "metrics/open_set.h"
#include "neighbors/neighbor_index.h"
#include "scores/feature_recognizer.h"
#include "separation/segmenters.h"

namespace hrrp::python {
namespace {

using PointRows = Input<double, nb::ndim<2>>;

template <class Item, class Member>
nb::object column_of(const std::vector<Item>& items, Member Item::* member, const Shape& shape) {
  Buffer<std::conditional_t<std::is_integral_v<Member>, std::int64_t, Member>> values(items.size());
  std::ranges::transform(items, values.begin(), member);
  return to_numpy(std::move(values), shape);
}

void bind_index(nb::module_& module) {
  nb::class_<NeighborIndex>(module, "Index")
      .def("__init__",
           [](NeighborIndex* self, const Rows& references, nb::handle listener) {
             new (self) NeighborIndex(
                 run_released(listener, [&](Monitor&) { return NeighborIndex(Matrix(view_of(references))); }));
           })
      .def("bank",
           [](const NeighborIndex& index) {
             return to_numpy(index.references(), {index.references().rows(), index.references().columns()});
           })
      .def("search", [](const NeighborIndex& index, const Rows& queries, size_t k, nb::handle listener) {
        const std::vector<Neighbor> found =
            run_released(listener, [&](Monitor&) { return index.search(view_of(queries), k); });
        const Shape shape{queries.shape(0), k};
        return std::pair(column_of(found, &Neighbor::distance, shape), column_of(found, &Neighbor::row, shape));
      });
}

void bind_feature_recognizer(nb::module_& module) {
  nb::class_<FeatureRecognizer>(module, "FeatureDetector")
      .def("__init__",
           [](FeatureRecognizer* self, const Rows& features, const Codes& labels,
              const std::vector<std::string>& classes, const nb::dict& given, nb::handle listener) {
             FeatureRecognizer::Options options;
             take(given, "scorer", options.score);
             take(given, "k", options.k);
             take(given, "phi", options.phi);
             std::optional<std::pair<Rows, Rows>> head;
             take(given, "head", head);
             if (head) std::tie(options.weights, options.bias) = std::pair(view_of(head->first), view_of(head->second));
             new (self) FeatureRecognizer(run_released(listener, [&](Monitor&) {
               return FeatureRecognizer(view_of(features), span_of(labels), classes, options);
             }));
           })
      .def("assess",
           [](const FeatureRecognizer& recognizer, const Rows& features, nb::handle listener) {
             const std::vector<Assessment> results =
                 run_released(listener, [&](Monitor&) { return recognizer.assess(view_of(features)); });
             return std::pair(column_of(results, &Assessment::score, {results.size()}),
                              column_of(results, &Assessment::nearest, {results.size()}));
           })
      .def_prop_ro("threshold", &FeatureRecognizer::threshold)
      .def_prop_ro("boundary_rows", &FeatureRecognizer::boundary_rows)
      .def("__getstate__",
           [](const FeatureRecognizer& recognizer) {
             const std::string bytes = recognizer.to_bytes();
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("__setstate__", [](FeatureRecognizer& recognizer, const nb::bytes& bytes) {
        new (&recognizer) FeatureRecognizer(std::as_bytes(std::span(bytes.c_str(), bytes.size())));
      });
}

void bind_clustering(nb::module_& module) {
  module.def("dbscan", [](const PointRows& points, double radius, size_t min_points) {
    Buffer<std::int64_t> labels(2 * points.shape(0));
    {
      const nb::gil_scoped_release released;
      Clustering clusters;
      clusters.dbscan(view_of(points), radius, min_points);
      for (size_t i = 0; i < points.shape(0); ++i) {
        labels[i] = static_cast<std::int64_t>(clusters.labels()[i]);
        labels[points.shape(0) + i] = clusters.is_core(i) ? 1 : 0;
      }
    }
    return to_numpy(std::move(labels), {2, points.shape(0)});
  });
  module.def("learn_radius", [](const std::vector<PointRows>& given) {
    std::vector<Points> profiles(given.size());
    std::ranges::transform(given, profiles.begin(), view_of<double>);
    const SegmentRule rule = SegmentRule::learn(profiles);
    return std::pair(rule.radius, rule.min_points);
  });
}

}  // namespace

void bind_tools(nb::module_& module) {
  bind_index(module);
  bind_feature_recognizer(module);
  bind_clustering(module);
  for (const auto& [name, metric] :
       {std::pair("auroc", &metrics::auroc), std::pair("unknowns_accepted_at_95", &metrics::unknowns_accepted_at_95),
        std::pair("knowns_rejected_at_95", &metrics::knowns_rejected_at_95)}) {
    module.def(name, [of = metric](const Numbers& known, const Numbers& unknown) {
      return of(span_of(known), span_of(unknown));
    });
  }
  module.def("oscr", [](const Numbers& correct, size_t known, const Numbers& unknown) {
    return metrics::oscr(span_of(correct), known, span_of(unknown));
  });
  module.def("macro_f1", [](const Codes& truth, const Codes& given, size_t classes) {
    return metrics::macro_f1(span_of(truth), span_of(given), classes);
  });
  module.def("openness", metrics::openness);
}

}  // namespace hrrp::python
