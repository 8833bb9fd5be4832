plugins += {
  'ragdoll': {
    'sources': files('assembly.c', 'person.c', 'plugin.c', 'posing.c', 'roster.c', 'section.c', 'skeleton.c', 'state.c'),
  },
}
