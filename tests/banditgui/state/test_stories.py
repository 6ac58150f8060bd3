import pytest

from banditgui.state.stories import STORIES_FOLDER, story
from core.spec.experiment import STORIES


def test_every_story_that_a_file_may_name_has_a_folder():
    assert {path.parent.name for path in STORIES_FOLDER.glob("*/story.toml")} == set(STORIES)


@pytest.mark.parametrize("name", STORIES)
def test_a_story_has_its_words_and_no_spare_picture(name):
    told = story(name)
    assert all(word.islower() for word in (told.arm, told.step, told.steps, told.reward, told.agent, told.agents))
    assert told.flies == (name == "gardens")
    wanted = {*told.pictures, told.unknown_picture, "agent", "reward", "left", "right"} - {""}
    assert {path.stem for path in (STORIES_FOLDER / name).glob("*.svg")} == wanted


def test_the_casino_keeps_the_words_being_taught():
    casino = story("casino")
    assert (casino.arm, casino.step, casino.reward) == ("arm", "step", "reward")


@pytest.mark.parametrize(
    ("name", "arm", "called"),
    [
        ("casino", "3", "machine 3"),
        ("casino", "Lucky", "the Lucky machine"),
        ("casino", "Left arm", "the Left arm"),
        ("casino", "Machine 2", "Machine 2"),
        ("restaurant", "12", "meal 12"),
        ("restaurant", "Soup", "the soup"),
        ("restaurant", "Fish pie", "the fish pie"),
        ("restaurant", "Thai curry", "the Thai curry"),
        ("restaurant", "Luigi's", "Luigi's"),
        ("restaurant", "The usual", "The usual"),
        ("gardens", "North", "the North garden"),
        ("gardens", "Rose garden", "the rose garden"),
        ("gardens", "Tulips", "the tulips"),
        ("clinic", "P", "treatment P"),
        ("clinic", "Placebo", "the placebo"),
        ("clinic", "Ibuprofen", "Ibuprofen"),
        ("clinic", "Drug B2", "Drug B2"),
        ("website", "A", "page A"),
        ("website", "Page A", "Page A"),
        ("website", "Free shipping banner", "the Free shipping banner"),
        ("website", "Buy now", "the “Buy now” page"),
    ],
)
def test_an_arm_is_called_naturally(name, arm, called):
    assert story(name).called(arm) == called


def test_sentences():
    clinic = story("clinic")
    assert clinic.chose(7, "P") == "Patient 7 gets treatment P."
    assert clinic.paid(7, "P", "1", True) == "Patient 7 got treatment P and was cured."
    assert clinic.paid(7, "P", "0", False) == "Patient 7 got treatment P and was not cured."
    assert story("casino").paid(1200, "3", "−0.4", None) == "Step 1,200: machine 3 paid −0.4."


@pytest.mark.parametrize("name", STORIES)
@pytest.mark.parametrize("arm", ["3", "{step}", "{", "50% {0} \\1", "寿司"])
def test_every_sentence_holds_the_step_and_the_name_as_typed(name, arm):
    told = story(name)
    sentences = [told.chose(1234, arm), *(told.paid(1234, arm, "−2.5", success) for success in (None, True, False))]
    assert len(set(sentences)) == 4
    assert all(arm in text and "1,234" in text and text[0].isupper() and text.endswith(".") for text in sentences)
    assert "−2.5" in sentences[1]


@pytest.mark.parametrize(
    ("arm", "picture"),
    [
        ("Pie", "pie"),
        ("FISH PIES", "pie"),
        ("Fish and chips", "fish"),
        ("Pierogi", "covered"),
        ("2", "curry"),
        ("Meal B", "curry"),
        ("", "curry"),
    ],
)
def test_a_dish_goes_by_its_name_before_its_place(arm, picture):
    assert story("restaurant").picture(1, arm) == picture


def test_twelve_numbered_dishes_all_differ():
    assert len({story("restaurant").picture(place, str(place + 1)) for place in range(12)}) == 12
