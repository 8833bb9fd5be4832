large_inputs = declare_dependency(
  dependencies: brush_testing,
  link_with: static_library('large_inputs', 'large.c', dependencies: [support, brush_testing]),
)

solver_arguments = ['-DSOLVERS="' + '","'.join(['rigid-prop', 'body-world'] + engines.keys()) + '"']
# A sanitizer does not survive a limit on the address space.
if 'jolt' in engines and get_option('b_sanitize') == 'none' and host_machine.system() == 'linux'
  solver_arguments += '-DCAN_STARVE_JOLT'
endif
built_solvers = declare_dependency(compile_args: solver_arguments)

foreach name : ['growth', 'refusals']
  test_programs += {
    'limits/' + name: {'sources': files(name + '.c'), 'dependencies': [large_inputs, built_solvers]},
  }
endforeach

benchmark(
  'growth',
  executable('limits_benchmark', 'benchmark.c', dependencies: [support, large_inputs]),
  suite: 'limits',
  env: test_environment,
  depends: plugin_targets,
  timeout: 600,
)
