# Builds each game beside its source, where it also finds its data file.

# For a gamehost that is not installed, set these two on make's command line.
GAMEHOST = gamehost
GAMEHOST_CFLAGS = $(shell pkg-config --cflags gamehost)

GAMES = 2048 sokoban sudoku fives snake blocks nonogram
PLUGINS = $(foreach game,$(GAMES),$(game)/$(game).so)

CFLAGS ?= -g -O2 -Wall -Wextra
CXXFLAGS ?= -g -O2 -Wall -Wextra
PLUGIN_FLAGS = $(GAMEHOST_CFLAGS) $(CPPFLAGS) -fPIC -fvisibility=hidden -shared -Wl,-z,defs $(LDFLAGS)

all: $(PLUGINS)

%.so: %.c
	$(CC) $(CFLAGS) $(PLUGIN_FLAGS) -o $@ $<

%.so: %.cpp
	$(CXX) -std=c++17 $(CXXFLAGS) $(PLUGIN_FLAGS) -o $@ $<

play: $(PLUGINS)
	@$(GAMEHOST) $(GAMES:%=--plugin-dir=%)

check: $(PLUGINS)
	$(GAMEHOST) replay $(GAMES:%=--plugin-dir=%) $(GAMES)
	for plugin in $(PLUGINS); do $(GAMEHOST) validate $$plugin || exit; done

clean:
	rm -f $(PLUGINS)

.PHONY: all play check clean
