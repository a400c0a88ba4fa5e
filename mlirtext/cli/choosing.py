"""Which rules and options each file gets."""

from collections.abc import Iterable, Mapping, Sequence

from ..dialects.table import Table
from ..engine.errors import RuleError, suggestion
from ..engine.language.program import Program, link
from ..engine.language.rule_set import RuleSet
from ..project.config import Choice, Config
from ..rules.loading import Reference, RuleFiles, load_dialects, load_programs
from ..rules.plugins import load_plugin
from .inputs import Input


class RuleChooser:
    """The rules for each file: those of the command line or else of its configuration, each loaded once."""

    def __init__(
        self,
        given: Sequence[Reference],
        settings: Mapping[str, str],
        plugins: Sequence[str],
        dialects: Sequence[str] = (),
        always: Sequence[str] = (),
    ) -> None:
        for plugin in plugins:
            load_plugin(plugin)
        self._given = tuple(given)
        self._dialects = tuple(dialects)
        self._always = tuple(always)
        self._settings = settings
        self._files = RuleFiles()
        self._loaded: dict[Choice, RuleSet] = {}

    def for_file(self, file: Input) -> RuleSet:
        choice = file.config.choice_for(file.path)
        if (rules := self._loaded.get(choice)) is None:
            rules = self._loaded[choice] = self._load(choice, file.config)
        return rules

    def _all_dialects(self, config: Config) -> Table:
        return load_dialects((*config.all_dialects, *self._dialects), self._files)

    def _load(self, choice: Choice, config: Config) -> RuleSet:
        declared = load_dialects((*choice.dialects, *self._dialects), self._files)
        programs, table = load_programs((*self._always, *(self._given or choice.rules)), self._files, declared)
        settings, options = dict(self._settings), dict(choice.options)
        own = _option_names(programs)
        if config.all_rules and not {*settings, *options} <= set(own):
            # An option may be meant for rules that the configuration gives to other files.
            others = _option_names(load_programs(config.all_rules, self._files, self._all_dialects(config))[0])
            for name in options:
                if name not in own + others:
                    help = suggestion(name, own + others, "they have") or "they have no options"
                    raise config.error(f"the rules have no option `{name}`", name, help)
            if not self._given:
                settings = {name: value for name, value in settings.items() if name in own or name not in others}
        try:
            return link(programs, table, settings, options)
        except RuleError as error:
            for name in options.keys() - settings.keys():
                if error.diagnostic.message.startswith(f"option `{name}`"):
                    raise config.error(error.diagnostic.message, name, error.diagnostic.help) from None
            raise


def _option_names(programs: Iterable[Program]) -> list[str]:
    return [option.name for program in programs for option in program.options]
