plugins += {'chunks': {'sources': files('order.c', 'pack.c', 'plugin.c', 'shelf.c', 'state.c', 'unpack.c')}}
