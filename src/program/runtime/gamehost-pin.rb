# Run by Ruby as it starts under gamehost, through RUBYOPT. Ruby would mix its process number and an
# address into a seed. The first generator gets the transcript's seed, and the next one more.
if ENV["GAMEHOST_PIN_SEED"]
  last_seed = Integer(ENV["GAMEHOST_PIN_SEED"], 10)
  plain_srand = Random.method(:srand)
  plain_initialize = Random.instance_method(:initialize)
  plain_srand.call(last_seed)

  # Methods are replaced in place, since a module in front would show among a class's ancestors.
  was_verbose, $VERBOSE = $VERBOSE, nil
  Random.define_singleton_method(:new_seed) { last_seed += 1 }
  Random.define_method(:initialize) do |seed = Random.new_seed|
    plain_initialize.bind(self).call(seed)
  end
  # Seeding again with no number changes nothing, as in C.
  [Kernel, Kernel.singleton_class, Random.singleton_class].each do |owner|
    owner.define_method(:srand) { |*seed| seed.empty? ? Random.seed : plain_srand.call(*seed) }
  end
  Kernel.send(:private, :srand)
  $VERBOSE = was_verbose
end
