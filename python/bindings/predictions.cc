#include "predictions.h"

#include "bridge.h"

namespace hrrp::python {
namespace {

// `value_of(line, classes)` gives a line's entry. For a few lines, an array over a bytearray is made in a fraction of
// the time that `to_numpy` takes.
template <class Value, class ValueOf>
void add_column(nb::class_<Predictions>& table, const char* name, ValueOf value_of) {
  const nb::module_ numpy = nb::module_::import_("numpy");
  const nb::object as_array = numpy.attr("frombuffer");
  const nb::object type = numpy.attr("dtype")(std::is_integral_v<Value> ? "int64" : "float64");
  table.def_prop_ro(name, [=](const Predictions& found) {
    nb::bytearray bytes(nullptr, found.lines.size() * sizeof(Value));
    std::ranges::transform(found.lines, static_cast<Value*>(bytes.data()), [&](const RowPrediction& line) {
      return static_cast<Value>(value_of(line, found.classes));
    });
    return as_array(bytes, type);
  });
}

template <class Value, class Member>
void add_member(nb::class_<Predictions>& table, const char* name, Member RowPrediction::* member) {
  add_column<Value>(table, name, [member](const RowPrediction& line, size_t /*classes*/) { return line.*member; });
}

// Labels are places in Python's list of the classes, which is followed by "unknown" and "invalid".
size_t nearest_place(const RowPrediction& line, size_t classes) {
  return line.is_scored() ? line.nearest : classes + 1;
}

size_t label_place(const RowPrediction& line, size_t classes) {
  return line.verdict == Verdict::unknown ? classes : nearest_place(line, classes);
}

}  // namespace

void bind_predictions(nb::module_& module) {
  nb::class_<Predictions> table(module, "Predictions");
  add_column<std::int64_t>(table, "label", label_place);
  add_column<std::int64_t>(table, "nearest", nearest_place);
  add_member<std::int64_t>(table, "row", &RowPrediction::row);
  add_member<std::int64_t>(table, "target", &RowPrediction::target);
  add_member<double>(table, "score", &RowPrediction::score);
  add_member<double>(table, "p_value", &RowPrediction::p_value);
  add_member<double>(table, "snr_db", &RowPrediction::snr_db);
  add_member<double>(table, "range_m", &RowPrediction::range_m);
  add_member<double>(table, "cross_range_m", &RowPrediction::cross_range_m);
  table.def_prop_ro("probabilities", [](const Predictions& found) {
    Matrix all(found.lines.size(), found.classes, NAN);
    for (size_t row = 0; row < all.rows(); ++row) std::ranges::copy(found.lines[row].probabilities, all[row].begin());
    return to_numpy(std::move(all), {found.lines.size(), found.classes});
  });
  table.def_prop_ro("all_known", [](const Predictions& found) {
    return std::ranges::all_of(found.lines, [](const RowPrediction& line) { return line.verdict == Verdict::known; });
  });
}

}  // namespace hrrp::python
