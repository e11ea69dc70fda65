#include "bridge.h"
#include "core/error.h"
#include "data/decoding.h"
#include "decision/explanation.h"
#include "decision/option_list.h"
#include "decision/predictor.h"
#include "decision/session.h"
#include "decoders.h"
#include "experiment/scene_outcomes.h"
#include "model/model_file.h"
#include "predictions.h"
#include "reading/option_list.h"
#include "recipes/options.h"
#include "report/data_report.h"
#include "training/recalibration.h"
#include "training/training.h"
#include "training/updating.h"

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

template <class T>
BasicView<const T> rows_of(const Profiles<T>& profiles) {
  return {profiles.data(), profiles.shape(0), profiles.shape(1) * profiles.shape(2)};
}

template <class T>
Decoder decoder_for(const TrainedModel& model, const Profiles<T>& profiles, const nb::dict& given) {
  return python::decoder_for(model, {profiles.shape(2), profiles.shape(1)}, std::is_same_v<T, Complex>, given);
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

// Nothing where the general way is needed, which also gives an error its text.
template <class T>
std::optional<Predictions> predict_few(Held& held, const Profiles<T>& profiles) {
  if (!held.session) held.session = std::make_shared<Session>(*held.model, DecisionOptions());
  if (profiles.shape(1) != 1 && profiles.shape(1) != held.model->format.stored.channels) return std::nullopt;
  Predictions found{.classes = held.model->classes.size()};
  for (size_t row = 0; row < profiles.shape(0); ++row) {
    if (!found.lines.emplace_back(held.session->predict(rows_of(profiles)[row])).is_scored()) return std::nullopt;
  }
  return found;
}

template <class T>
Predictions predict(const Held& held, const Profiles<T>& profiles, const std::optional<Codes>& recordings,
                    const nb::dict& given, nb::handle listener) {
  auto decision = options_from<DecisionOptions>(given);
  take(given, "probabilities", decision.probabilities);
  const Decoder decoder = decoder_for(*held.model, profiles, given);
  const std::span<const size_t> codes = recordings ? span_of(*recordings) : std::span<const size_t>();
  return run_released(listener, [&](Monitor& monitor) {
    return Predictions{Predictor(*held.model, decision).predict(rows_of(profiles), decoder, codes, monitor),
                       held.model->classes.size()};
  });
}

template <class T>
Held updated(const Held& held, const Profiles<T>& profiles, const Named& labels, const Named& groups,
             const nb::dict& given, nb::handle listener) {
  require_updatable(*held.model);
  const Decoder decoder = decoder_for(*held.model, profiles, given);
  LabelType label_type = LabelType::inferred;
  take(given, "label_type", label_type);
  return run_released(listener, [&](Monitor& monitor) {
    Dataset data = dataset_of(profiles, decoder, labels, groups);
    data.format.label_type = label_type;
    return Held(update(*held.model, std::move(data), {}, monitor));
  });
}

template <class T>
nb::object explain_rows(const Held& held, const Profiles<T>& profiles, const nb::dict& given, nb::handle listener) {
  const Decoder decoder = decoder_for(*held.model, profiles, given);
  Matrix shares = run_released(listener, [&](Monitor&) {
    ProfileStore decoded;
    return explain(*held.model, profiles_of(rows_of(profiles), decoder, {held.model->uses_phase()}, decoded)).shares;
  });
  const auto [cells, channels] = held.model->format.geometry;
  const Shape shape = channels == 1 ? Shape{shares.rows(), cells} : Shape{shares.rows(), channels, cells};
  return to_numpy(std::move(shares), shape);
}

template <class T>
void bind_for(nb::class_<Held>& model) {
  model.def("predict_few", predict_few<T>, nb::arg().noconvert())
      .def("predict", predict<T>, nb::arg().noconvert(), nb::arg().none(), nb::arg(), nb::arg())
      .def_static(
          "train",
          [](const Profiles<T>& profiles, const Named& labels, const Named& groups, const nb::dict& given,
             nb::handle listener) {
            const auto options = options_from<Options>(given);
            const Decoder decoder =
                training_decoder({profiles.shape(2), profiles.shape(1)}, std::is_same_v<T, Complex>, given);
            LabelType label_type = LabelType::inferred;
            take(given, "label_type", label_type);
            return run_released(listener, [&](Monitor& monitor) {
              Dataset data = dataset_of(profiles, decoder, labels, groups);
              data.format.label_type = label_type;
              return Held(train(std::move(data), options, monitor));
            });
          },
          nb::arg().noconvert(), nb::arg(), nb::arg(), nb::arg(), nb::arg())
      .def(
          "calibrated",
          [](const Held& held, const Profiles<T>& profiles, const Named& labels, const Named& groups,
             const nb::dict& given, nb::handle listener) {
            const Decoder decoder = decoder_for(*held.model, profiles, given);
            bool force = false;
            take(given, "force", force);
            return run_released(listener, [&](Monitor& monitor) {
              return Held(recalibrate(*held.model, dataset_of(profiles, decoder, labels, groups), {}, monitor, force));
            });
          },
          nb::arg().noconvert(), nb::arg(), nb::arg(), nb::arg(), nb::arg())
      .def("updated", updated<T>, nb::arg().noconvert(), nb::arg(), nb::arg(), nb::arg(), nb::arg())
      .def("explain", explain_rows<T>, nb::arg().noconvert(), nb::arg(), nb::arg())
      .def(
          "embed",
          [](const Held& held, const Profiles<T>& profiles, const nb::dict& given, nb::handle listener) {
            const Decoder decoder = decoder_for(*held.model, profiles, given);
            Matrix features =
                run_released(listener, [&](Monitor&) { return embed(*held.model, rows_of(profiles), decoder); });
            const Shape shape{features.rows(), features.columns()};
            return to_numpy(std::move(features), shape);
          },
          nb::arg().noconvert(), nb::arg(), nb::arg());
}

void bind_scenes(nb::class_<Held>& model) {
  model.def_static("train_on_scenes", [](const nb::list& sources, const nb::dict& given, nb::handle listener) {
    const commands::DataFiles files = data_files(sources, given);
    const auto options = options_from<Options>(given);
    std::optional<LabelType> label_type;
    take(given, "label_type", label_type);
    return run_released(listener, [&](Monitor& monitor) {
      Dataset data = files.read_labelled(monitor);
      data.format.label_type = label_type.value_or(data.format.label_type);
      require_scene_geometry(data);
      require(uses_angles(options), "the recipe {} takes one target a profile; use Recognizer", options.recipe);
      return Held(train(std::move(data), options, monitor));
    });
  });
  model.def("separate", [](const Held& held, const nb::list& sources, const nb::dict& given, nb::handle listener) {
    const commands::DataFiles files = data_files(sources, given).for_model(*held.model);
    const auto decision = options_from<DecisionOptions>(given);
    return run_released(listener, [&](Monitor& monitor) {
      const Dataset data = files.open(monitor)->read_all();
      std::vector<RowPrediction> found = Predictor(*held.model, decision).predict(data, monitor);
      const double share = data.has_true_targets || data.labels.any()
                               ? SceneOutcomes(held.model->classes, data, found).tally().rate()
                               : NAN;
      return std::pair(Predictions{std::move(found), held.model->classes.size()}, share);
    });
  });
  model.def("calibrated_on_scenes",
            [](const Held& held, const nb::list& sources, const nb::dict& given, nb::handle listener) {
              const commands::DataFiles files = data_files(sources, given).for_model(*held.model);
              return run_released(listener, [&](Monitor& monitor) {
                return Held(recalibrate(*held.model, files.open(monitor)->read_all(), {}, monitor));
              });
            });
}

// The parameters of an estimator that would train this model again.
nb::dict settings_of(const TrainedModel& model) {
  Options options = model.options;
  options.reject_rate = model.reject_rate;
  nb::dict settings = values_of(options_of(options));
  add_decoding_settings(model.format, settings);
  return settings;
}

}  // namespace

void bind_models(nb::module_& module) {
  nb::enum_<LabelType>(module, "LabelType")
      .value("inferred", LabelType::inferred)
      .value("text", LabelType::text)
      .value("integer", LabelType::integer)
      .value("real", LabelType::real)
      .value("boolean", LabelType::boolean);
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
      .def("without",
           [](const Held& held, const std::vector<std::string>& classes, nb::handle listener) {
             return run_released(listener,
                                 [&](Monitor& monitor) { return Held(update(*held.model, {}, classes, monitor)); });
           })
      .def_prop_ro("has_probabilities", [](const Held& held) { return held.model->has_probabilities(); })
      .def_prop_ro("classes", [](const Held& held) { return held.model->classes; })
      .def_prop_ro("label_type", [](const Held& held) { return held.model->format.label_type; })
      .def_prop_ro("chirps", [](const Held& held) { return held.model->format.encoding.chirps; })
      .def_prop_ro("width", [](const Held& held) { return held.model->format.stored.size(); })
      .def_prop_ro("separates_targets", [](const Held& held) { return held.model->separates_targets(); })
      .def_prop_ro("settings", [](const Held& held) { return settings_of(*held.model); });
  bind_for<float>(model);
  bind_for<Complex>(model);
  bind_scenes(model);
}

}  // namespace hrrp::python
