# Run by bash as it starts a script under gamehost, through BASH_ENV.
RANDOM=$((GAMEHOST_PIN_SEED))
