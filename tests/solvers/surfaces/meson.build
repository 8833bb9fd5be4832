surface_tests = executable(
  'surface_tests',
  files('ground.c', 'impacts.c', 'limits.c', 'loads.c', 'yard.c'),
  c_args: '-Wno-unused-parameter',
  dependencies: [support, maths],
)

# Each test is skipped under a solver that does not claim what it needs.
foreach name : ['rigid-prop'] + engines.keys()
  foreach units : ['inch', 'metre']
    test(
      f'surfaces-@name@-@units@',
      surface_tests,
      args: [name, units],
      suite: 'surfaces',
      env: test_environment,
      depends: plugin_targets,
      timeout: 600,
    )
  endforeach
endforeach
