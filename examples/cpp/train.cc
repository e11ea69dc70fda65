// Trains on a file of raw float32 profiles and a text file with a class and a recording for each, and saves the model.

#include <hrrp/hrrp.h>

#include <fstream>
#include <iostream>

int main(int count, char** arguments) try {
  if (count != 5) throw hrrp::Error("usage: train PROFILES.f32 LABELS.txt CELL_M MODEL");
  std::vector<float> values(std::filesystem::file_size(arguments[1]) / sizeof(float));
  std::ifstream(arguments[1], std::ios::binary)
      .read(reinterpret_cast<char*>(values.data()), std::ssize(std::as_bytes(std::span(values))));
  std::vector<std::string> labels;
  std::vector<std::string> recordings;
  std::ifstream names(arguments[2]);
  for (std::string label, recording; names >> label >> recording;) {
    labels.push_back(label);
    recordings.push_back(recording);
  }

  hrrp::Profiles profiles(values);
  profiles.groups = recordings;
  profiles.cell_m = std::stod(arguments[3]);
  const auto show_progress = [](std::string_view task, std::size_t done, std::size_t total) {
    if (done == total) std::cerr << task << " is done\n";
    return true;  // False would cancel.
  };
  const auto [model, summary] = hrrp::train(profiles, labels, {.seed = 0}, show_progress);
  for (const std::string& warning : summary.warnings) std::cerr << "warning: " << warning << '\n';
  model.save(arguments[4]);

  std::cout << model.describe() << "The first profile is " << model.predict(profiles).front().label << ", and has "
            << model.embed(profiles).size << " features.\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
