foreach name, _ : plugins
  test(
    name,
    tenon_command,
    args: ['validate', name],
    suite: 'validate',
    env: test_environment,
    depends: plugin_targets,
    timeout: 600,
  )
endforeach

# The templates, held to the project's own warnings. The install test builds them as a user does.
foreach kind, names : templates
  sources = []
  foreach name : names
    source = configure_file(
      input: template_folder / kind / name,
      output: name.endswith('.h') ? name : f'@kind@-@name@',
      configuration: {'NAME': 'new-' + kind},
    )
    sources += name.endswith('.c') ? [source] : []
  endforeach
  template = shared_module(
    'new-' + kind,
    sources,
    name_prefix: '',
    c_args: strict_warnings,
    dependencies: abi,
    gnu_symbol_visibility: 'hidden',
    link_args: plugin_link_arguments,
  )
  test(
    'new-' + kind,
    tenon_command,
    args: ['validate', template],
    suite: 'validate',
    depends: plugin_targets,
    timeout: 600,
  )
endforeach

# Without sanitizers, whose own constructors would hide the one that is to be found.
faulty_targets = []
foreach name : ['faulty', 'unruly']
  faulty_targets += shared_module(
    name,
    files('faulty/contacts.c', 'faulty/joints.c', 'faulty/mover.c', 'faulty/plugin.c'),
    files('faulty/solver.c', 'faulty/world.c'),
    name == 'unruly' ? files('faulty/unruly.c') : [],
    name_prefix: '',
    c_args: ['-Wno-unused-parameter', f'-DPLUGIN_NAME="@name@"'],
    dependencies: [abi, dependency('dl')],
    gnu_symbol_visibility: 'hidden',
    override_options: ['b_sanitize=none', 'b_coverage=false'],
  )
endforeach

test_programs += {
  'validate/faults': {
    'sources': files('faults.c'),
    'dependencies': [
      declare_dependency(compile_args: '-DFAULTY_FOLDER="@0@"'.format(meson.current_build_dir())),
    ],
    'depends': [tenon_command] + faulty_targets,
  },
}
