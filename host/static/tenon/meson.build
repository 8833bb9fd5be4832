declarations = []
foreach entry : linked_entries
  declarations += f'const tn_plugin *@entry@(void);'
endforeach
configure_file(
  input: 'linked.h.in',
  output: 'linked.h',
  configuration: {
    'DECLARATIONS': '\n'.join(declarations),
    'CALLS': '(), \\\n    '.join(linked_entries) + '()',
  },
  install: in_own_build,
  install_dir: get_option('includedir') / 'tenon',
)
