// Prints the label and the score of each profile in a file of raw float32 values.

#include <hrrp/hrrp.h>

#include <fstream>
#include <iostream>

int main(int count, char** arguments) try {
  if (count != 3) throw hrrp::Error("usage: recognize MODEL PROFILES.f32");
  const hrrp::Model model = hrrp::Model::load(arguments[1]);
  hrrp::Workspace workspace(model);

  std::ifstream file(arguments[2], std::ios::binary);
  if (!file) throw hrrp::FileError("cannot open the profiles");
  std::vector<float> profile(model.chirps() * model.channels() * model.cells());
  std::cout.precision(17);
  while (file.read(reinterpret_cast<char*>(profile.data()), std::ssize(std::as_bytes(std::span(profile))))) {
    const hrrp::Prediction prediction = workspace.predict(profile);
    std::cout << prediction.label << ' ' << prediction.score << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
