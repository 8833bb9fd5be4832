plugins += {
  'walk': {'sources': files('calls.c', 'describe.c', 'jump.c', 'plugin.c', 'state.c', 'text_map.c')},
}
