use async_openai::types::chat::{
    ChatCompletionRequestAssistantMessage as Assistant, ChatCompletionRequestSystemMessage as System,
    ChatCompletionRequestUserMessage as User, CreateChatCompletionRequest,
};
use reqwest::header::{AUTHORIZATION, HeaderName};
use serde_json::{Value, json};

use crate::protocol::{Completion, Protocol, text_of, usage};
use crate::{Line, Role};

pub(crate) struct OpenAi;

impl Protocol for OpenAi {
    fn chat_path(&self) -> &'static str {
        "/chat/completions"
    }

    fn version(&self) -> &'static str {
        ""
    }

    fn whole_list(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn headers(&self, key: Option<&str>) -> Vec<(HeaderName, String)> {
        key.map(|key| (AUTHORIZATION, format!("Bearer {key}"))).into_iter().collect()
    }

    fn request(&self, model: &str, system: Option<&str>, lines: &[Line]) -> Value {
        let lines = lines.iter().map(|line| match line.role {
            Role::User => User::from(line.text.as_str()).into(),
            Role::Assistant => Assistant::from(line.text.as_str()).into(),
        });
        let messages = system.map(|text| System::from(text).into()).into_iter().chain(lines).collect();
        json!(CreateChatCompletionRequest {
            model: model.to_owned(),
            messages,
            stream: Some(false),
            ..Default::default()
        })
    }

    fn completion<'a>(&self, reply: &'a Value) -> Option<Completion<'a>> {
        let choice = reply.pointer("/choices/0")?;
        let field = |name| Some(text_of(choice.get("message")?.get(name)?)).filter(|text| !text.is_empty());
        Some(Completion {
            text: field("content").or_else(|| field("refusal")).unwrap_or_default(),
            tokens: usage(reply, &["total_tokens"]).max(usage(reply, &["prompt_tokens", "completion_tokens"])),
            stop_reason: choice.get("finish_reason").and_then(Value::as_str),
        })
    }
}
