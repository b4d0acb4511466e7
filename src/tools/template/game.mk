GAME = @GAME@
# Any files that the game reads with host->read_file(), to be installed beside it.
DATA =

# The host that wrote this file. For another, set these two here or on make's command line;
# `pkg-config --cflags gamehost` gives the second.
GAMEHOST = @GAMEHOST@
GAMEHOST_CFLAGS = -I@INCLUDE@

CFLAGS ?= -g -O2 -Wall -Wextra
CXXFLAGS ?= -g -O2 -Wall -Wextra -Wno-missing-field-initializers
PLUGINDIR = $(or $(XDG_DATA_HOME),$(HOME)/.local/share)/gamehost/plugins

C_FILES = $(wildcard *.c)
CXX_FILES = $(wildcard *.cpp *.cc *.cxx)
OBJECTS = $(C_FILES:=.o) $(CXX_FILES:=.o)
HEADERS = $(wildcard *.h *.hpp)
# Hidden visibility keeps a function of yours from binding to the C library's of the same name.
PLUGIN_FLAGS = $(GAMEHOST_CFLAGS) $(CPPFLAGS) -fPIC -fvisibility=hidden

$(GAME).so: $(or $(strip $(OBJECTS)),no-sources)
	$(if $(CXX_FILES),$(CXX) $(CXXFLAGS),$(CC) $(CFLAGS)) -shared -Wl,-z,defs $(LDFLAGS) \
		-o $@ $^ $(LDLIBS)

$(C_FILES:=.o): %.o: % $(HEADERS) Makefile
	$(CC) $(PLUGIN_FLAGS) $(CFLAGS) -c -o $@ $<

$(CXX_FILES:=.o): %.o: % $(HEADERS) Makefile
	$(CXX) -std=c++20 $(PLUGIN_FLAGS) $(CXXFLAGS) -c -o $@ $<

no-sources:
	$(error there is no .c, .cpp, .cc or .cxx file here to build $(GAME).so from)

play: $(GAME).so
	@$(GAMEHOST) --game=./$(GAME).so@PLAY_OPTIONS@

check: $(GAME).so
	$(GAMEHOST) replay --plugin-dir=. .
	$(GAMEHOST) validate ./$(GAME).so

# After a change that you meant: rewrites what the transcripts expect.
update-transcripts: $(GAME).so
	$(GAMEHOST) replay --update --plugin-dir=. .

install: $(GAME).so
	install -D -m 644 -t "$(DESTDIR)$(PLUGINDIR)" $(GAME).so $(DATA)

uninstall:
	rm -f $(foreach name,$(GAME).so $(notdir $(DATA)),"$(DESTDIR)$(PLUGINDIR)/$(name)")

clean:
	rm -f $(GAME).so *.o

.PHONY: no-sources play check update-transcripts install uninstall clean
