//! `propertime lesson`.

use crate::arguments::LessonArgs;
use crate::failure::Failure;
use crate::input::Play;
use crate::terminal::{Stdout, say, write_json};
use propertime_level::{Language, Shipped, printable};
use serde_json::json;

pub fn lesson(args: &LessonArgs) -> Result<(), Failure> {
    let language = args.language.into();
    let Some(path) = &args.level else { return list(language) };
    let play = Play::open(path, None, &args.settings)?;
    let duration = play.level.duration().filter(|_| !play.level.steps().is_empty());
    let recording = play
        .record(duration.ok_or_else(|| play.misuse("it has no steps; add a [[step]]"))?, false)?;
    play.note_missing_events(&recording);
    if args.json {
        let parameters = play
            .level
            .parameters()
            .iter()
            .map(|parameter| (parameter.id.clone(), parameter.value.value.into()));
        let steps: Vec<_> =
            play.level.steps().iter().map(|step| recording.report(step, language)).collect();
        return Ok(write_json(
            &mut Stdout,
            &json!({ "parameters": parameters.collect::<serde_json::Map<_, _>>(), "steps": steps }),
        )?);
    }
    let line = |text: String| say(printable(&text.replace('\n', " ")));
    play.level.title().iter().try_for_each(|title| line(title.get(language).into()))?;
    for parameter in play.level.parameters().iter() {
        if let Some([least, most]) =
            parameter.range.map(|range| range.map(|end| parameter.written(end)))
        {
            line(format!(
                "{} = {} ({least} to {most})",
                parameter.id,
                parameter.written(parameter.number)
            ))?;
        }
    }
    for (index, step) in play.level.steps().iter().enumerate() {
        let (time, words) = (recording.moment_of(step), language.words());
        line(
            format!(
                "{}. {}",
                index + 1,
                step.title.as_ref().map_or("", |title| title.get(language))
            )
            .trim_end()
            .into(),
        )?;
        step.text
            .iter()
            .try_for_each(|text| line(format!("   {}", recording.prose(text, language, time))))?;
        for figure in &step.figures {
            line(format!(
                "   {}: {}",
                figure.label.get(language),
                recording.figure_text(figure, time)
            ))?;
        }
        for (key, prose) in [("picture-question", &step.question), ("picture-answer", &step.answer)]
        {
            prose.iter().try_for_each(|prose| {
                line(format!(
                    "   {}",
                    words.with(key, &[("text", &recording.prose(prose, language, time))])
                ))
            })?;
        }
    }
    Ok(())
}

fn list(language: Language) -> Result<(), Failure> {
    Shipped::lab().try_for_each(|lesson| {
        let level = lesson.level()?;
        Ok(say(format_args!(
            "{:<22} {}",
            lesson.id(),
            level.title().map_or("", |title| title.get(language))
        ))?)
    })
}
