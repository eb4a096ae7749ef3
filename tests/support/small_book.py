"""A two-language book with one block of each kind that the site tests need."""

FILLER = "\n\n".join(f"Paragraph {n} is here only to make the page long." for n in range(30))
KO_FILLER = "\n\n".join(f"{n}번째 문단은 페이지를 길게 만들 뿐입니다." for n in range(40))

FILES = {
    "content/book.toml": 'title = "Small"\nsubtitle = "A few pages"\nlanguages = ["en", "ko"]\n',
    "content/en/index.md": "Begin with @thm-spread.\n",
    "content/en/01-spread.md": f"""# Spread

## Measuring it

Centring comes first.

{FILLER}

:::{{prf:theorem}} Spread is positive
:label: thm-spread
Always $s^2 \\ge 0$, by @eq-spread.
:::

:::{{prf:proof}}
A sum of squares cannot be negative.
:::

$$ s^2 = \\sum_i x_i^2 $$ (eq-spread)

## Eigenvectors

An eigenvector keeps its direction. Text such as `<img onerror=alert(1)>` stays text.

{FILLER}

## Summary

:::{{quiz}}
:label: qz-spread
Can a spread be negative?

- [x] Never
- [ ] Sometimes
  > Squares are never negative.

Zebras explain it all.
:::

{FILLER}
""",
    "content/en/02-shape.md": f"""# Shape

## Recalling

By @thm-spread, the {{term}}`covariance matrix` has one eigenvector to spare.[^why]
See also @ch-spread and [the ending](#sec-ending).

[^why]: A remark at the foot.

{FILLER}

(sec-ending)=
## Ending

Back to [the spread](#eq-spread).

{FILLER}

## Summary

Done.
""",
    "content/en/glossary.md": """# Glossary

:::{glossary}
covariance matrix
: The table $C$ of all covariances.

whitening
: Making every direction alike.
:::
""",
    "content/ko/01-spread.md": f"""# 퍼짐

## 퍼짐 재기

공분산행렬의 대각선을 봅니다. 축을 정의합니다.

{KO_FILLER}

:::{{prf:theorem}} 퍼짐은 양수
:label: thm-spread
언제나 $s^2 \\ge 0$이다.
:::

:::{{prf:proof}}
제곱의 합은 음수가 아니다.
:::

$$ s^2 = \\sum_i x_i^2 $$ (eq-spread)

## 방향

고유벡터는 방향을 지킵니다. 이 부분 산출은 정말 쉽습니다.

{KO_FILLER}

## 요약

:::{{quiz}}
:label: qz-spread
퍼짐이 음수일 수 있습니까?

- [x] 없습니다
- [ ] 있습니다
  > 제곱은 음수가 아닙니다.

얼룩말이 설명합니다.
:::

{KO_FILLER}
""",
    "content/ko/glossary.md": """# 용어집

:::{glossary}
공분산 행렬 <covariance matrix>
: 모든 공분산의 표 $C$.

화이트닝 <whitening>
: 어느 쪽이나 같게 만들기.
:::
""",
}
