name: Toolchain
description: Selects the Rust that Cargo.toml names, and keeps the tools that cargo xtask installs

runs:
  using: composite
  steps:
    # A newer Rust brings newer lints, which would fail a change that did not cause them.
    - shell: bash
      run: |
        version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
        rustup toolchain install "$version" --profile minimal --component clippy,rustfmt
        rustup default "$version"
    - uses: actions/cache@v6
      with:
        path: |
          ~/.cache/pausetrail/trunk-*
          ~/.cache/pausetrail/wasm-bindgen-*
        key: tools-${{ runner.os }}-${{ hashFiles('Cargo.lock', 'crates/xtask/src/tools.rs') }}
        restore-keys: tools-${{ runner.os }}-
