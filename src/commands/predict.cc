#include <iostream>

#include "commands/commands.h"
#include "commands/prediction_table.h"
#include "commands/profile_stream.h"
#include "core/error.h"
#include "core/text.h"
#include "decision/explanation.h"
#include "decision/predictor.h"
#include "formats/csv_writer.h"
#include "formats/registry.h"
#include "model/model_file.h"

namespace hrrp::commands {
namespace {

// The reader shows the progress through all pieces.
struct WithoutProgress final : ForwardingMonitor {
  using ForwardingMonitor::ForwardingMonitor;
  void progress(std::string_view /*task*/, size_t /*done*/, size_t /*total*/) override {}
};

// Text is written as it comes, and other formats at the end.
class Output {
 public:
  Output(const Predict& command, const TrainedModel& model, const Console& console)
      : path_(command.output),
        console_(console),
        is_text_(!is_array_path(path_)),
        separator_(lower_case(path_.extension().string()) == ".tsv" ? '\t' : ','),
        table_(model, command.explain, command.decision.probabilities, is_text_),
        header_(csv_header(table_.arrays(), separator_)) {
    if (is_text_ && !path_.empty()) file_.emplace(path_);
  }

  PredictionTable& table() { return table_; }

  void flush() {
    if (!is_text_) return;
    const std::string text = std::exchange(header_, "") + csv_lines(table_.arrays(), 0, table_.lines(), separator_);
    table_.clear();
    if (file_) {
      file_->append(text);
    } else {
      console_.print(text);
    }
  }

  void finish() {
    if (file_) file_->commit();
    if (!is_text_) write_arrays(path_, table_.arrays());
  }

 private:
  Path path_;
  const Console& console_;
  bool is_text_;
  char separator_;
  PredictionTable table_;
  std::string header_;
  std::optional<OutputFile> file_;
};

void answer_stream(const Predict& command, const TrainedModel& model, Output& output, Monitor& monitor) {
  require(command.output.empty(),
          "answers to standard input go to standard output as they come; redirect that in place of -o");
  const ReadOptions options = with_model_encoding(command.data.for_model(model).options);
  require(options.where.empty() && !options.cell_m && !options.names_background_file(),
          "standard input takes none of --where, --cell-m and --background FILE");
  Session session(model, command.decision);
  ProfileStream stream(std::cin, command.stream_format, session, monitor);
  RejectionWatch watch(model);
  output.flush();
  for (size_t row = 0; const std::optional<RowPrediction> prediction = stream.next(); ++row) {
    const bool has_shares = output.table().has_shares() && prediction->is_scored();
    output.table().add(*prediction, row, "", row,
                       (has_shares ? explain(model, session.profile()).shares : Matrix()).values());
    output.flush();
    watch.add(*prediction, session.profile().amplitudes[0]);
    watch.report_now_and_then(monitor);
  }
  watch.report(monitor);
}

}  // namespace

void Predict::run(const Console& console) const {
  if (!output.empty()) data.require_apart(output, {model});
  if (is_array_path(output)) require_writable(output);
  const TrainedModel trained = load_model(model);
  Output sink(*this, trained, console);
  if (data.paths == std::vector<Path>{"-"}) return answer_stream(*this, trained, sink, console.monitor);
  Predictor predictor(trained, decision);
  WithoutProgress messages(console.monitor);
  size_t done = 0;
  data.for_model(trained).open(console.monitor)->for_each_piece("predicting", [&](const Dataset& piece) {
    const Matrix shares = sink.table().has_shares() ? hrrp::explain(trained, piece.profiles()).shares : Matrix();
    for (const RowPrediction& prediction : predictor.predict(piece, messages)) {
      sink.table().add(prediction, done + prediction.row, piece.files.name_at(prediction.row),
                       piece.file_rows[prediction.row],
                       shares.empty() ? std::span<const float>() : shares[prediction.row]);
    }
    done += piece.rows();
    sink.flush();
  });
  sink.finish();
}

}  // namespace hrrp::commands
