# Run by Ruby as it starts under gamehost, through RUBYOPT. Ruby would mix its process number and an
# address into a seed. The first generator gets the transcript's seed, and the next one more.
if ENV["GAMEHOST_PIN_SEED"]
  last_seed = Integer(ENV["GAMEHOST_PIN_SEED"], 10)
  srand(last_seed)

  Random.singleton_class.prepend(Module.new { define_method(:new_seed) { last_seed += 1 } })
  Random.prepend(Module.new { define_method(:initialize) { |seed = Random.new_seed| super(seed) } })

  # Seeding again with no number changes nothing, as in C.
  keep_stream = Module.new { def srand(*seed) seed.empty? ? Random.seed : super end }
  [Random, Kernel].each { |owner| owner.singleton_class.prepend(keep_stream) }
  Object.prepend(Module.new { private def srand(*seed) Kernel.srand(*seed) end })
end
