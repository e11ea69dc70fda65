# Builds hrrp with no root: conda env create -f environment.yml && conda activate hrrp && pip install .
name: hrrp
channels:
  - conda-forge
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake
  - ninja
  - pkg-config
  - cli11
  - eigen
  - fast_float
  - fmt
  - hdf5
  - libhwy
  - libmatio
  - libsvm
  - libzip
  - nlohmann_json
  - pcre2
  - tbb-devel
  - tomlplusplus
  - zlib
  - python>=3.10
  - pip
