#include "bridge.h"
#include "core/error.h"
#include "data/decoding.h"
#include "decision/predictor.h"
#include "decision/session.h"
#include "experiment/scene_outcomes.h"
#include "model/model_file.h"
#include "recipes/options.h"
#include "report/data_report.h"
#include "training/recalibration.h"
#include "training/training.h"

namespace hrrp::python {
namespace {

template <class T>
using Profiles = Input<T, nb::ndim<3>>;

// A model, with a session for calls of a few rows, which are too short to be worth a thread or the GIL's release.
struct Held {
  std::shared_ptr<const TrainedModel> model;
  std::shared_ptr<Session> session;

  explicit Held(TrainedModel trained) : model(std::make_shared<TrainedModel>(std::move(trained))) {}
};

Options train_options(const nb::dict& given) {
  Options options;
  take(given, "recipe", options.recipe);
  take(given, "reject_rate", options.reject_rate);
  take(given, "epochs", options.epochs);
  take(given, "loss", options.loss);
  take(given, "scorer", options.score);
  take(given, "k", options.k);
  take(given, "max_bank", options.max_bank);
  take(given, "seed", options.seed);
  return options;
}

template <class T>
BasicView<const T> rows_of(const Profiles<T>& profiles) {
  return {profiles.data(), profiles.shape(0), profiles.shape(1) * profiles.shape(2)};
}

template <class T>
Decoder decoder_for(const TrainedModel& model, const Profiles<T>& profiles, double cell_m = 0) {
  return hrrp::decoder_for(model, {profiles.shape(2), profiles.shape(1)}, std::is_same_v<T, Complex>, cell_m);
}

// Names by code; a code past them is a missing name.
struct Named {
  std::vector<std::string> names;
  Codes codes;

  Labels labels() const {
    const Labels canonical(names);
    Labels rows;
    for (const size_t code : span_of(codes)) rows.push_back(code < names.size() ? canonical.name_at(code) : "");
    return rows;
  }
};

template <class T>
Dataset dataset_of(const Profiles<T>& profiles, const Decoder& decoder, const Named& labels, const Named& groups) {
  Dataset data = hrrp::dataset_of(rows_of(profiles), decoder);
  data.labels = labels.labels();
  data.groups = groups.labels();
  require(data.labels.size() == data.rows() && data.groups.size() == data.rows(),
          "X has {} rows, y has {} and groups has {}", data.rows(), data.labels.size(), data.groups.size());
  return data;
}

// One array, since making each costs a microsecond. Python names its columns.
nb::object table_of(std::span<const RowPrediction> predictions) {
  constexpr size_t kColumns = 9;
  Buffer<double> values;
  values.reserve(predictions.size() * kColumns);
  for (const RowPrediction& found : predictions) {
    values.insert(values.end(),
                  {static_cast<double>(found.verdict), static_cast<double>(found.nearest), found.score, found.p_value,
                   found.snr_db, static_cast<double>(found.row),
                   found.is_scored() ? static_cast<double>(found.target) : -1, found.range_m, found.cross_range_m});
  }
  return to_numpy(std::move(values), {predictions.size(), kColumns});
}

template <class T>
nb::object predict_few(Held& held, const Profiles<T>& profiles) {
  if (!held.session) held.session = std::make_shared<Session>(*held.model, DecisionOptions());
  if (profiles.shape(1) != 1 && profiles.shape(1) != held.model->format.stored.channels) return nb::none();
  std::vector<RowPrediction> predictions;
  for (size_t row = 0; row < profiles.shape(0); ++row) {
    // The general way gives an error its text.
    if (!predictions.emplace_back(held.session->predict(rows_of(profiles)[row])).is_scored()) return nb::none();
  }
  return table_of(predictions);
}

template <class T>
nb::object predict(const Held& held, const Profiles<T>& profiles, const std::optional<Codes>& recordings, size_t dwell,
                   std::optional<double> reject_rate, double cell_m, nb::handle listener) {
  const Decoder decoder = decoder_for(*held.model, profiles, cell_m);
  return table_of(run_released(listener, [&](Monitor& monitor) {
    return Predictor(*held.model, {reject_rate, dwell})
        .predict(rows_of(profiles), decoder, recordings ? span_of(*recordings) : std::span<const size_t>(), monitor);
  }));
}

template <class T>
void bind_for(nb::class_<Held>& model) {
  model.def("predict_few", predict_few<T>, nb::arg().noconvert())
      .def("predict", predict<T>, nb::arg().noconvert(), nb::arg().none(), nb::arg(), nb::arg().none(), nb::arg(),
           nb::arg())
      .def_static(
          "train",
          [](const Profiles<T>& profiles, const Named& labels, const Named& groups, const nb::dict& given,
             nb::handle listener) {
            const Options options = train_options(given);
            const Encoding encoding = encoding_from(given);
            double cell_m = 0;
            take(given, "cell_m", cell_m);
            const Decoder decoder(encoding, {profiles.shape(2), profiles.shape(1)}, std::is_same_v<T, Complex>, cell_m);
            return run_released(listener, [&](Monitor& monitor) {
              return Held(train(dataset_of(profiles, decoder, labels, groups), options, monitor));
            });
          },
          nb::arg().noconvert(), nb::arg(), nb::arg(), nb::arg(), nb::arg())
      .def(
          "calibrated",
          [](const Held& held, const Profiles<T>& profiles, const Named& labels, const Named& groups,
             nb::handle listener) {
            const Decoder decoder = decoder_for(*held.model, profiles);
            return run_released(listener, [&](Monitor& monitor) {
              return Held(recalibrate(*held.model, dataset_of(profiles, decoder, labels, groups), {}, monitor));
            });
          },
          nb::arg().noconvert(), nb::arg(), nb::arg(), nb::arg())
      .def(
          "embed",
          [](const Held& held, const Profiles<T>& profiles, nb::handle listener) {
            const Decoder decoder = decoder_for(*held.model, profiles);
            Matrix features =
                run_released(listener, [&](Monitor&) { return embed(*held.model, rows_of(profiles), decoder); });
            const Shape shape{features.rows(), features.columns()};
            return to_numpy(std::move(features), shape);
          },
          nb::arg().noconvert(), nb::arg());
}

void bind_scenes(nb::class_<Held>& model) {
  model.def_static("train_on_scenes", [](const nb::list& sources, const nb::dict& given, nb::handle listener) {
    const commands::DataFiles files = data_files(sources, given);
    const Options options = train_options(given);
    return run_released(listener, [&](Monitor& monitor) {
      Dataset data = files.read_labelled(monitor);
      require_scene_geometry(data);
      require(uses_angles(options), "the recipe {} takes one target a profile; use Recognizer", options.recipe);
      return Held(train(std::move(data), options, monitor));
    });
  });
  model.def("separate", [](const Held& held, const nb::list& sources, const nb::dict& given, nb::handle listener) {
    const commands::DataFiles files = data_files(sources, given).for_model(*held.model);
    DecisionOptions decision;
    take(given, "reject_rate", decision.reject_rate);
    const auto [predictions, rate] = run_released(listener, [&](Monitor& monitor) {
      const Dataset data = files.open(monitor)->read_all();
      std::vector<RowPrediction> found = Predictor(*held.model, decision).predict(data, monitor);
      const double share = data.has_true_targets || data.labels.any()
                               ? SceneOutcomes(held.model->classes, data, found).tally().rate()
                               : NAN;
      return std::pair(std::move(found), share);
    });
    return std::pair(table_of(predictions), rate);
  });
}

}  // namespace

void bind_models(nb::module_& module) {
  nb::class_<Named>(module, "Named").def(nb::init<std::vector<std::string>, Codes>());
  module.def("canonical_name", [](const std::string& name) { return canonical_name(name); });
  nb::class_<Held> model(module, "Model");
  model
      .def_static(
          "load", [](const Path& path) { return Held(load_model(path)); }, nb::call_guard<nb::gil_scoped_release>())
      .def(
          "save", [](const Held& held, const Path& path) { save_model(*held.model, path); },
          nb::call_guard<nb::gil_scoped_release>())
      .def("__getstate__",
           [](const Held& held) {
             const std::string bytes = model_to_bytes(*held.model);
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("__setstate__",
           [](Held& held, const nb::bytes& bytes) {
             new (&held) Held(model_from_bytes(std::as_bytes(std::span(bytes.c_str(), bytes.size()))));
           })
      .def("describe", [](const Held& held) { return report::describe_model(*held.model).text(); })
      .def_prop_ro("classes", [](const Held& held) { return held.model->classes; })
      .def_prop_ro("options", [](const Held& held) { return command_line_of(held.model->options); })
      .def_prop_ro("width", [](const Held& held) { return held.model->format.stored.size(); })
      .def_prop_ro("separates_targets", [](const Held& held) { return held.model->separates_targets(); })
      .def_prop_ro("settings", [](const Held& held) {
        const auto& [encoding, stored, grid, geometry] = held.model->format;
        nb::dict settings;
        settings["recipe"] = held.model->options.recipe;
        settings["reject_rate"] = held.model->reject_rate;
        settings["scale"] = std::string(name_of(encoding.scale));
        settings["domain"] = std::string(name_of(encoding.domain));
        if (encoding.gate) settings["gate"] = std::pair(encoding.gate->begin, encoding.gate->end);
        if (grid.cell_m > 0) settings["cell_m"] = grid.cell_m;
        return settings;
      });
  bind_for<float>(model);
  bind_for<Complex>(model);
  bind_scenes(model);
}

}  // namespace hrrp::python
