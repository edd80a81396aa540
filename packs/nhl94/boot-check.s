; At power-on the retail game adds up its own bytes, and hangs on a red screen
; if any has changed. An empty patch puts nop in place of that call.

        .patch  BootCheck
        .endpatch
