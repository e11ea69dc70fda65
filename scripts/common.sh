# Sourced by the other scripts, which then run from the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export PYTHONDONTWRITEBYTECODE=1

build_packages=(g++ cmake ninja-build pkg-config libcli11-dev libeigen3-dev libfast-float-dev libfmt-dev libhdf5-dev
  libhwy-dev libmatio-dev libpcre2-dev libsvm-dev libtbb-dev libtomlplusplus-dev libzip-dev nlohmann-json3-dev
  zlib1g-dev)
test_packages=(libgmock-dev libgtest-dev librapidcheck-dev)
test_requirements=(h5py hdf5storage numpy pandas pytest scikit-rf scipy)
module_requirements=(joblib "nanobind>=2.4" "scikit-learn>=1.6" tqdm)

# Installs those of the Debian packages that are missing. Elsewhere it names them, and hopes that they are there.
need_packages() {
  if [[ -n ${CONDA_PREFIX:-} && -d $CONDA_PREFIX/include/hwy ]] || ! command -v apt-get >/dev/null; then
    echo "This needs your system's equivalents of: $*" >&2
    return
  fi
  local missing=() package as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing with apt${as_root:+ through sudo}: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# need_python FOLDER REQUIREMENT...: a virtual environment with those packages.
need_python() {
  need_packages ca-certificates python3-dev python3-venv
  [[ -x $1/bin/pip ]] || python3 -m venv "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
}

# need_conda FOLDER PACKAGE...: an environment from conda-forge, which has a PyTorch without CUDA's gigabytes.
need_conda() {
  local tool
  tool=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "This needs micromamba, mamba or conda: https://mamba.readthedocs.io" >&2
    return 1
  }
  [[ -x $1/bin/python ]] || "$tool" create --quiet --yes --prefix "$PWD/$1" --override-channels --channel conda-forge "${@:2}"
}

configure() { cmake --preset "$@" --log-level=WARNING >/dev/null; }

# configure_with_python PYTHON PRESET...: with the module, whichever interpreter the folder was configured for before.
configure_with_python() {
  configure "${@:2}" -DHRRP_PYTHON=ON '-UPython_*' '-U_Python_*' -Unanobind_DIR -DPython_EXECUTABLE="$1"
}

# Lets Python import the module that was just built, without installing it.
use_built_module() {
  rm -rf build/module
  mkdir -p build/module/hrrp
  cp python/hrrp/*.py build/python/_core*.so build/module/hrrp
  export PYTHONPATH=$PWD/build/module
}
