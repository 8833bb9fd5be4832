if python.found() and run_command(python, '-c', 'import numpy, pytest', check: false).returncode() == 0
  python_environment = test_environment + {
    'PYTHONPATH': meson.project_build_root() / 'host/python',
    'PYTHONDONTWRITEBYTECODE': '1',
    'TENON_BEACON': beacon.full_path(),
  }
  test(
    'package',
    python,
    args: ['-m', 'pytest', '-q', '-p', 'no:cacheprovider', meson.current_source_dir()],
    suite: 'python',
    env: python_environment,
    depends: [python_package, plugin_targets, tenon_command, beacon],
    timeout: 600,
  )
  benchmark(
    'poses',
    python,
    args: [
      files('benchmark.py'),
      shared_module('python_ticks', 'ticks.c', dependencies: tenon),
    ],
    suite: 'python',
    env: python_environment,
    depends: [python_package, plugin_targets],
    timeout: 600,
  )
endif
