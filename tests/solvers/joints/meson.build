joint_tests = executable(
  'joint_tests',
  files('bench.c', 'changes.c', 'drives.c', 'loads.c', 'locks.c', 'ragdoll.c'),
  c_args: '-Wno-unused-parameter',
  dependencies: [support, maths, dependency('dl')],
)

# A solver that has no joints is tested for refusing them.
foreach name : ['rigid-prop', 'body-world'] + engines.keys()
  foreach units : ['inch', 'metre']
    test(
      f'joints-@name@-@units@',
      joint_tests,
      args: [name, units],
      suite: 'joints',
      env: test_environment,
      depends: plugin_targets,
      timeout: 600,
    )
  endforeach
endforeach
