bullet = dependency('bullet', include_type: 'system', required: get_option('bullet'))
if bullet.found() and add_languages('cpp', native: false, required: get_option('bullet'))
  engines += {'bullet': bullet}
  plugins += {
    'bullet': {
      'sources': files('contacts.cpp', 'engine.cpp', 'joints.cpp', 'plugin.c', 'shapes.cpp'),
      'cpp_args': adapter_cpp_arguments,
      'dependencies': [adapting, bullet],
    },
  }
endif
