# Run by bash as it starts a script under gamehost, through BASH_ENV. `bash -x` is to show none of it.
{ RANDOM=$((${GAMEHOST_PIN_SEED:-$RANDOM})); } 2>/dev/null
