"""The scores in Turtle meet those integrity constraints of the RDF Data Cube that apply to them."""

import pytest
import rdflib
from rdflib.namespace import QB, RDF, RDFS, SKOS

from tests.support.basics import SYSTEMS, run


@pytest.fixture(params=[[], ["--by", "document"], ["--weights", "wikification"]])
def cube(request, example):
    scores = run("evaluate", "gold.ttl", *SYSTEMS, "--format", "turtle", *request.param)
    return rdflib.Graph().parse(data=scores.stdout)


def test_each_observation_has_one_data_set_and_one_value_of_each_component(cube):
    seen = set()
    for observation in cube.subjects(RDF.type, QB.Observation):
        [data_set] = cube.objects(observation, QB.dataSet)
        [structure] = cube.objects(data_set, QB.structure)
        dimensions = sorted(cube.objects(structure, QB.component / QB.dimension))
        measures = list(cube.objects(structure, QB.component / QB.measure))
        assert measures
        assert all((measure, RDF.type, QB.MeasureProperty) in cube for measure in measures)
        for component in dimensions + measures:
            [value] = cube.objects(observation, component)
            if isinstance(value, rdflib.Literal):
                assert (value.datatype or rdflib.XSD.string) == cube.value(component, RDFS.range)
        place = (data_set, *(cube.value(observation, dimension) for dimension in dimensions))
        assert place not in seen
        seen.add(place)
    assert len(seen) >= 48


def test_each_dimension_has_a_range_and_its_concepts_are_in_its_code_list(cube):
    assert (None, RDFS.range, SKOS.Concept) in cube
    for dimension in cube.objects(None, QB.dimension):
        [values] = cube.objects(dimension, RDFS.range)
        if values == SKOS.Concept:
            [codes] = cube.objects(dimension, QB.codeList)
            assert (codes, RDF.type, SKOS.ConceptScheme) in cube
            for code in cube.objects(None, dimension):
                assert (code, RDF.type, SKOS.Concept) in cube
                assert (code, SKOS.inScheme, codes) in cube
