# Relative, so that an installation works under any prefix and can be moved.
up_to_prefix = '$ORIGIN'
foreach _ : get_option('bindir').split('/')
  up_to_prefix = up_to_prefix / '..'
endforeach

subdir('play')
subdir('plot')
subdir('validate')

template_rows = []
foreach kind, own_files : templates
  foreach name : own_files + shared_templates
    text = import('fs').read(template_folder / (name in own_files ? kind : 'project') / name)
    lines = text.replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n",\n"')
    written_name = name.endswith('.in') ? name.substring(0, -3) : name
    template_rows += f'{"@kind@", "@written_name@", (const char *const[]){\n"' + lines + '", NULL}},'
  endforeach
endforeach
configure_file(
  input: 'templates.h.in',
  output: 'templates.h',
  configuration: {'FILES': '\n'.join(template_rows)},
)

tenon_command = executable(
  'tenon',
  files(
    'arguments.c',
    'bench.c',
    'check.c',
    'contents.c',
    'footing.c',
    'init.c',
    'level_ini.c',
    'main.c',
    'new.c',
    'number_lines.c',
    'output.c',
    'plugins.c',
    'progress.c',
    'replay.c',
    'reports.c',
    'rollback.c',
    'rows.c',
    'run.c',
    'recording.c',
    'session.c',
    'summary.c',
    'survey.c',
    'sweeps.c',
    'trace.c',
  ),
  play_sources,
  plot_sources,
  validate_sources,
  program_resources,
  c_args: strict_warnings,
  dependencies: [tenon_record, maths, platform],
  install: true,
  install_rpath: up_to_prefix / get_option('libdir'),
)

install_man('tenon.1')
meson.override_find_program('tenon', tenon_command)
