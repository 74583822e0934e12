# shellcheck shell=bash
# What ./run, ./check and .ci/run share. Source it from the top of the checkout.

# install_packages PURPOSE... installs whatever is missing of the packages that .ci/packages.txt lists for them.
install_packages() {
  command -v dpkg-query >/dev/null || return 0 # Not Debian: CMake names any library that it cannot find.
  local purpose names wanted=() missing=() as_root=()
  while read -r purpose names; do
    if [[ " $* " == *" $purpose "* ]]; then read -ra wanted <<<"${wanted[*]} $names"; fi
  done <.ci/packages.txt
  mapfile -t missing < <(printf '%s\n' "${wanted[@]}" | grep -Fxvf <(
    dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null | sed -n 's/^installed //p'
  ))
  ((${#missing[@]})) || return 0
  echo "Installing Debian packages: ${missing[*]}"
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "That needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}"
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# install_python_tools makes build/venv: the system's Python, with .ci/requirements.txt on top.
install_python_tools() {
  cmp -s .ci/requirements.txt build/venv/requirements.txt && return 0
  "$(PATH=/usr/bin:$PATH command -v python3)" -m venv --clear --system-site-packages build/venv
  build/venv/bin/pip install --quiet --disable-pip-version-check --requirement .ci/requirements.txt
  cp .ci/requirements.txt build/venv
}

# enable_play makes build/ build the engine for `carom play`. Unless Emscripten is on the PATH, it goes in build/emscripten.
enable_play() {
  grep -qx 'CAROM_PLAY:BOOL=ON' build/CMakeCache.txt && return 0
  local emcmake=$PWD/build/emscripten/bin/emcmake
  # Debian 12's is 3.1.6, whose C++ library has no ranges.
  if [[ $(emcc -dumpversion 2>/dev/null) =~ ^([4-9]|[1-9][0-9])\. ]]; then
    emcmake=$(command -v emcmake)
  elif [[ ! -x $emcmake ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "carom play needs Emscripten 4 or later. Put its emcc on the PATH (see https://emscripten.org), or install"
      echo "micromamba, with which this command fetches it. Nothing else in Carom needs it."
      return 1
    fi
    echo "Installing Emscripten in $PWD/build/emscripten, which takes 2 GB."
    micromamba create --yes --quiet --prefix "$PWD/build/emscripten" --channel conda-forge emscripten=4.0.9
  fi
  echo "Building the engine as WebAssembly, which takes a few minutes the first time."
  cmake --preset release -DCAROM_PLAY=ON -DCAROM_EMCMAKE="$emcmake" --log-level=WARNING
}
