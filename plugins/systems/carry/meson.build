plugins += {
  'carry': {
    'sources': files('hands.c', 'momentum.c', 'plugin.c', 'push.c', 'row.c', 'state.c', 'steer.c', 'weight.c'),
  },
}
