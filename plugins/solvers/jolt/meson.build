jolt = dependency(
  'Jolt',
  method: 'cmake',
  modules: 'Jolt::Jolt',
  include_type: 'system',
  required: get_option('jolt'),
)
if jolt.found() and add_languages('cpp', native: false, required: get_option('jolt'))
  # Without NDEBUG, Jolt's headers describe other classes than a released library has.
  jolt = declare_dependency(compile_args: '-DNDEBUG', link_args: engine_paths.get('Jolt', []), dependencies: jolt)
  engines += {'jolt': jolt}
  plugins += {
    'jolt': {
      'sources': files('engine.cpp', 'joints.cpp', 'plugin.c', 'shapes.cpp'),
      # As Jolt is built, so that a hinge's load is read along the very axes that Jolt picked.
      'cpp_args': adapter_cpp_arguments + ['-fno-rtti', '-ffp-contract=off'],
      'dependencies': [adapting, jolt, stays_loaded],
    },
  }
endif
