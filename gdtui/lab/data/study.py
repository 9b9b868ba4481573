"""A table with its edits, its chosen columns, and the model on them."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

import numpy as np

from gdtui.core.data import Indices
from gdtui.core.models.linear import LinearModel
from gdtui.core.models.model import Model
from gdtui.core.problem import Problem
from gdtui.formula import Formula, substitute
from gdtui.lab.data.dataset import (
    Dataset,
    NoRowsError,
    Origins,
    extract,
    origins_of,
    undefined_error,
)
from gdtui.lab.data.design import Design, blank_design, design_of
from gdtui.lab.data.edits import Edit, EditedTable, edited
from gdtui.lab.data.held_out import share_in
from gdtui.lab.data.modelling import Clues, formula_model, function_model
from gdtui.lab.data.source import Source, open_source
from gdtui.lab.options.specs import NO_TEST, ModelSpec, Options
from gdtui.records import frozen
from gdtui.tables.choose import ColumnChoice
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress, quiet
from gdtui.text.words import count


@frozen
class Study:
    source: Source
    spec: ModelSpec  # as it was asked for
    edits: tuple[Edit, ...]
    sheet: EditedTable
    design: Design
    origins: Origins
    clues: Clues
    fitted: tuple[Dataset, Problem] | None  # None while a table being typed has no whole row

    @classmethod
    def of(
        cls,
        source: Source,
        spec: ModelSpec,
        edits: Sequence[Edit] = (),
        origins: Origins | None = None,
        clues: Clues | None = None,
        progress: Progress = quiet,
    ) -> "Study":
        """Choose the columns and the origins before the edits, so that no edit can move them."""
        table, design = source.table, design_for(source, spec, progress)
        source = _with_test_rows(source, spec, progress)
        origins = {**origins_of(table, design), **(origins or {})}
        study = cls(source, spec, (), edited(table, ()), design, origins, clues or Clues(), None)
        return study.with_edits(edits, progress)

    def with_edits(self, edits: Sequence[Edit], progress: Progress = quiet) -> "Study":
        """Fit the same columns with these edits in place of its own."""
        if (function := self.in_force.function) is not None:
            if edits:
                raise InputError("A bare function has no rows to edit.")
            model = function_model(function, self.clues, progress)
            return replace(self, fitted=(Dataset(model.data, (), None, 0, ()), Problem(model)))
        sheet = edited(self.source.table, edits)
        study = replace(self, edits=tuple(edits), sheet=sheet, fitted=None)
        try:
            test = self.source.test.table if self.source.test else share_in(self.in_force.test)
            dataset = extract(
                sheet.table,
                self.design,
                self.origins,
                sheet.left_out,
                sheet.deleted,
                self.degree,
                test,
            )
        except NoRowsError:
            if edits or not len(sheet.table):
                return study
            raise
        earlier = self.problem.model if self.fitted else None
        return replace(study, fitted=(dataset, Problem(study._model(dataset, earlier, progress))))

    def _model(self, dataset: Dataset, earlier: Model | None, progress: Progress) -> Model:
        if not self.design.writing:
            # The products of several x are among the features already.
            degree = self.degree if len(dataset.data.x) == 1 else 1
            return LinearModel(dataset.data, degree, self.spec.intercept, progress, earlier)
        from gdtui.core.search import UndefinedError

        try:
            return formula_model(dataset.data, self.design.writing, self.clues, progress)
        except UndefinedError as error:
            if not error.failure:
                raise
            shown = substitute(error.failure.part, self._stand_ins())
            failure = error.failure._replace(part=shown)
            raise undefined_error(failure, self.sheet.table, dataset.rows) from None

    def _stand_ins(self) -> dict[str, Formula]:
        variables = self.design.writing.variables if self.design.writing else ()
        pairs = zip(variables, self.design.x, strict=True)
        return {name: variable.amount for name, variable in pairs if variable.amount}

    @property
    def in_force(self) -> ModelSpec:
        return spec_in_force(self.source, self.spec)

    @property
    def degree(self) -> int:
        return self.in_force.degree or 1

    @property
    def choice(self) -> ColumnChoice:
        return self.design.choice

    @property
    def has_rows(self) -> bool:
        """A bare function has none, and never will."""
        return self.in_force.function is None

    @property
    def is_written(self) -> bool:
        """A formula or a bare function names its own parameters."""
        return bool(self.design.writing) or not self.has_rows

    @property
    def dataset(self) -> Dataset:
        return self.require_fit()[0]

    @property
    def problem(self) -> Problem:
        return self.require_fit()[1]

    @property
    def columns(self) -> tuple[int, ...]:
        return self.design.columns

    @property
    def preset(self) -> Options:
        """These are the example's settings, less those that were made for another model."""
        example = self.source.example
        if not example:
            return Options()
        same_model = _model_part(self.in_force) == _model_part(example.spec)
        variables = [each.text for each in (*self.design.x, self.design.y)]
        same_columns = variables == [column.name for column in self.sheet.table.columns]
        return (
            example.options if same_model and same_columns else Options(loss=example.options.loss)
        )

    @cached_property
    def notes(self) -> tuple[str, ...]:
        notes = [*self.sheet.table.notes, *self.choice.notes]
        notes += [note for at in self.columns for note in self.sheet.table.columns[at].notes]
        if self.fitted:
            notes += [*self._misspellings(), *self.dataset.notes, *self.problem.model.notes]
        if self.sheet.left_out:
            notes.append(f"Left out {count(len(self.sheet.left_out), 'row')}, as asked.")
        if self.edits:
            notes.append(f"The data has {count(len(self.edits), 'edit')}, kept in the lab only.")
        return tuple(notes)

    def _misspellings(self) -> list[str]:
        """Any name that is not a column is a parameter, so a slip would pass for one."""
        if not self.design.writing:
            return []
        columns = [column.name for column in self.sheet.table.columns]
        return [
            f"{name} is taken as a parameter. Did you mean the column {like[0]}?"
            for name in self.design.writing.parameters
            if len(name) > 2 and (like := get_close_matches(name, columns, 1, 0.75))
        ]

    @property
    def listed_rows(self) -> int:
        """The table shows this many: used, dropped or left out."""
        return len(self.sheet.table) - len(self.sheet.deleted)

    def rows_at(self, places: Indices) -> Indices:
        """Find the table's rows at those places of the listing, which skips deleted ones."""
        deleted = np.array(sorted(self.sheet.deleted), np.intp)
        return places + np.searchsorted(deleted - np.arange(len(deleted)), places, side="right")

    def require_fit(self) -> tuple[Dataset, Problem]:
        if not self.fitted:
            raise InputError("There is nothing to fit until the table has a whole row.")
        return self.fitted


def spec_in_force(source: Source, spec: ModelSpec) -> ModelSpec:
    """An example brings its own model, unless the user has asked for one."""
    if not source.example:
        return spec
    own = source.example.spec
    if spec.function is None:
        keeps_y = spec.y is not None or own.y in spec.x or "=" in (spec.formula or "")
        spec = replace(spec, y=spec.y if keeps_y else own.y, test=spec.test or own.test)
    if spec.degree or spec.formula is not None or spec.function is not None:
        return spec
    if own.formula and not spec.intercept:
        return spec
    return replace(spec, degree=own.degree, formula=own.formula, function=own.function)


def design_for(source: Source, spec: ModelSpec, progress: Progress = quiet) -> Design:
    table, spec = source.table, spec_in_force(source, spec)
    if spec.function is not None and (len(table) or spec != ModelSpec(function=spec.function)):
        raise InputError(
            "A bare function takes no data, columns or model.",
            fix="To fit a formula to data, give it to --model.",
        )
    if not len(table):
        return blank_design(table, spec)
    for column in table.columns:
        if column.name in spec.names:
            column.fetch(progress)
    return design_of(table, spec)


def _with_test_rows(source: Source, spec: ModelSpec, progress: Progress) -> Source:
    """Read the test file, unless the source has it already."""
    name = spec.test if spec.test not in (None, NO_TEST) and share_in(spec.test) is None else None
    if name == (source.test and source.test.name):
        return source
    if name is None:
        return replace(source, test=None)
    test = open_source(Path(name), source.reading, spec.names, progress)
    if source.origin and test.origin == source.origin:
        raise InputError(f"test: {name} is the fitted data itself. Give other rows, or a share.")
    return replace(source, test=replace(test, name=name))


def _model_part(spec: ModelSpec) -> ModelSpec:
    return replace(spec, x=(), y=None, test=None, degree=spec.degree or 1)
