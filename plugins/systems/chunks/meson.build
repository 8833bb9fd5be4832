plugins += {'chunks': {'sources': files('pack.c', 'plugin.c', 'shelf.c', 'state.c', 'unpack.c')}}
