"""Which model, how many topics, and is it done?"""

from rtm_explorer import models
from rtm_explorer.features.train import cards, compare, stability, sweep, watch
from rtm_explorer.kit import frame, place
from rtm_explorer.pipeline import steps

TABS = {
    "models": ("Models", cards.model_cards),
    "watch": ("Watch training", watch.watch_section),
    "compare": ("Compare", compare.compare_section),
    "sweep": ("How many topics?", sweep.sweep_section),
    "stability": ("Stability", stability.stability_section),
}

analysis = frame.open_page(
    "Train",
    "These models are trained on your text. "
    "Retrain them, watch how training works, compare them, or ask how many topics the text holds.",
    "\n".join(f"**{model.title}.**{model.formula}" for model in models.MODELS.values()),
    needs=[steps.CORPUS],
)
chosen, tab = place.tabs({name: label for name, (label, _) in TABS.items()}, "at_train_tab")
with tab:
    TABS[chosen][1](analysis)
